package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parameter, result or component.
 *
 * @param copier null for a primitive, and for {@code void}
 */
record Slot(Kind kind, @Nullable Copier copier) {
  Stream<Copier> copiers() {
    return Stream.ofNullable(copier);
  }

  /** The form in which calls pass a primitive. */
  static long bitsOf(@Nullable Object box) {
    if (box instanceof Integer value) return value;
    if (box instanceof Long value) return value;
    if (box instanceof Double value) return Double.doubleToRawLongBits(value);
    if (box instanceof Boolean value) return value ? 1 : 0;
    if (box instanceof Float value) return Float.floatToRawIntBits(value);
    if (box instanceof Character value) return value;
    return box == null ? 0 : ((Number) box).longValue();
  }

  static @Nullable Object box(Kind kind, long bits) {
    return switch (kind) {
      case BOOLEAN -> (bits & 1) != 0;
      case BYTE -> (byte) bits;
      case CHAR -> (char) bits;
      case SHORT -> (short) bits;
      case INT -> (int) bits;
      case LONG -> bits;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      default -> null;
    };
  }
}
