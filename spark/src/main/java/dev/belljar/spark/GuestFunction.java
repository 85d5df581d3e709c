package dev.belljar.spark;

import dev.belljar.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.encoders.RowEncoder;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.StructType;

/**
 * A static method of an untrusted jar, as a function on rows. Each task calls it in an isolate of
 * its own, which has no grants and whose output is dropped.
 */
public final class GuestFunction {
  private final Definition definition;
  private final UserDefinedFunction inSql;

  private GuestFunction(Definition definition) {
    this.definition = definition;
    inSql = RowCalls.asFunction(definition);
  }

  /**
   * Sends a jar to the executors, and gives one of its methods a name in the session's SQL.
   *
   * @param method a public static method of a public class, such as {@code com.acme.Risk.score}
   * @param limits those on time bind each row, and the others each isolate
   * @throws IllegalArgumentException if the jar has no such method, or its types have no columns
   */
  public static GuestFunction register(
      SparkSession spark, String name, Path jar, String method, Limits limits, OnFailure onFailure)
      throws IOException {
    Signature signature = Signature.read(jar, method);
    Parcel parcel = new Parcel(Map.of(Definition.JAR, jar));
    parcel.add(Definition.STUBS + "/" + Stubs.FILE, Stubs.forGuest(signature));
    GuestFunction function =
        new GuestFunction(new Definition(name, signature, limits, onFailure, parcel.send(spark)));
    spark.udf().register(name, function.inSql);
    return function;
  }

  /** {@return the function's results on these columns} As in SQL, each row is one call. */
  public Column apply(Column... arguments) {
    definition.signature().checkCount(arguments.length);
    return inSql.apply(arguments);
  }

  /**
   * Returns the rows with one more column, which has the function's name and results. The rows of
   * each partition cross in batches.
   *
   * @param arguments the names of columns
   */
  public Dataset<Row> overPartitions(Dataset<Row> rows, String... arguments) {
    definition.signature().checkCount(arguments.length);
    int[] columns = Stream.of(arguments).mapToInt(rows.schema()::fieldIndex).toArray();
    StructType wider = rows.schema().add(definition.name(), definition.resultType());
    // The lambda is serialised, so it must not capture this object.
    Definition sent = definition;
    MapPartitionsFunction<Row, Row> each = partition -> new Batches(sent, columns, partition);
    return rows.mapPartitions(each, RowEncoder.encoderFor(wider, /* lenient= */ true));
  }
}
