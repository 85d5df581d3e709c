package dev.belljar.spark;

import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A type that a function may take or return.
 *
 * @param inJava a class, which also stands for its primitive
 */
record ColumnType(Class<?> inJava, DataType inSpark) {
  private static final int DIGITS = 38;
  private static final int DECIMAL_PLACES = 18;

  /** Rounding a longer number would be slow, and is the host's work. */
  private static final int MAX_BITS_OR_SCALE = 4096;

  // The years that Spark SQL supports.
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");

  private static final List<ColumnType> ALL =
      List.of(
          new ColumnType(Boolean.class, DataTypes.BooleanType),
          new ColumnType(Byte.class, DataTypes.ByteType),
          new ColumnType(Short.class, DataTypes.ShortType),
          new ColumnType(Integer.class, DataTypes.IntegerType),
          new ColumnType(Long.class, DataTypes.LongType),
          new ColumnType(Float.class, DataTypes.FloatType),
          new ColumnType(Double.class, DataTypes.DoubleType),
          new ColumnType(String.class, DataTypes.StringType),
          new ColumnType(byte[].class, DataTypes.BinaryType),
          new ColumnType(BigDecimal.class, DataTypes.createDecimalType(DIGITS, DECIMAL_PLACES)),
          new ColumnType(LocalDate.class, DataTypes.DateType),
          new ColumnType(Instant.class, DataTypes.TimestampType));

  static ColumnType of(Class<?> type) {
    return ALL.stream()
        .filter(each -> each.classes().anyMatch(type::equals))
        .findAny()
        .orElseThrow();
  }

  /**
   * @throws IllegalArgumentException if no column has that type
   */
  static Class<?> classOf(ClassDesc type) {
    return ALL.stream()
        .flatMap(ColumnType::classes)
        .filter(each -> each.descriptorString().equals(type.descriptorString()))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    type.displayName()
                        + " is not the type of a column: use a number, boolean, String, byte[], BigDecimal, LocalDate or Instant"));
  }

  private Stream<Class<?>> classes() {
    return Stream.of(inJava, MethodType.methodType(inJava).unwrap().returnType());
  }

  /** Converts a value of Spark's as SQL would without a cast, or returns null. */
  @Nullable Object convert(Object value) {
    if (inJava.isInstance(value)) return value;
    if (value instanceof Date date && inJava == LocalDate.class) return date.toLocalDate();
    // Spark has moved an old time to the calendar of Timestamp, which toInstant would not undo.
    if (value instanceof Timestamp time && inJava == Instant.class)
      return DateTimeUtils.microsToInstant(DateTimeUtils.fromJavaTimestamp(time));
    if (!(value instanceof Number number)) return null;
    if (inJava == Double.class) return number.doubleValue();
    if (inJava == Float.class) return number.floatValue();
    boolean fitsInt = value instanceof Byte || value instanceof Short || value instanceof Integer;
    if (inJava == Short.class && value instanceof Byte) return number.shortValue();
    if (inJava == Integer.class && fitsInt) return number.intValue();
    if (inJava == Long.class && fitsInt) return number.longValue();
    if (inJava == BigDecimal.class && (fitsInt || value instanceof Long))
      return BigDecimal.valueOf(number.longValue());
    return null;
  }

  /**
   * Whether a column can hold a result. Spark would fail the whole query for one that it cannot.
   */
  static boolean holds(@Nullable Object result) {
    if (result instanceof BigDecimal number)
      return number.unscaledValue().bitLength() <= MAX_BITS_OR_SCALE
          && Math.abs((long) number.scale()) <= MAX_BITS_OR_SCALE
          && number.setScale(DECIMAL_PLACES, RoundingMode.HALF_UP).precision() <= DIGITS;
    if (result instanceof LocalDate date) return date.getYear() >= 1 && date.getYear() <= 9999;
    return !(result instanceof Instant time) || !(time.isBefore(FIRST) || time.isAfter(LAST));
  }
}
