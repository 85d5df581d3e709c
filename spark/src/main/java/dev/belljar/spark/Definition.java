package dev.belljar.spark;

import dev.belljar.Limits;
import java.io.Serializable;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * What a task must know of a function.
 *
 * @param code holds the {@link #JAR} and the folder of {@link #STUBS}
 */
record Definition(
    String name, Signature signature, Limits limits, OnFailure onFailure, Broadcast<Parcel> code)
    implements Serializable {
  static final String JAR = "function.jar";
  static final String STUBS = "stubs";

  DataType resultType() {
    DataType value = ColumnType.of(signature.result()).inSpark();
    return onFailure == OnFailure.FAIL_QUERY
        ? value
        : new StructType().add("value", value).add("error", DataTypes.StringType);
  }
}
