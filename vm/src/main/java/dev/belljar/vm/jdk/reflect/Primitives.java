package dev.belljar.vm.jdk.reflect;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** The unboxing and widening that reflection applies to values (JLS 5.1.2, 5.1.8). */
final class Primitives {
  private Primitives() {}

  /** The value of a box, widened to a kind. */
  static long unbox(GuestThread thread, Handle box, Kind wanted) {
    if (box.isNull()) throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, null);
    VmClass type = box.type();
    if (!Boxes.isBox(type)) throw mismatch(thread);
    VmField value = type.field("value");
    return widen(thread, box.get(value), value.kind(), wanted);
  }

  /** Both values are in the form that calls pass them. */
  static long widen(GuestThread thread, long bits, Kind from, Kind to) {
    if (from == to) return bits;
    if (rank(from) == 0 || rank(from) >= rank(to) || to == Kind.CHAR) throw mismatch(thread);
    return switch (to) {
      case FLOAT -> Float.floatToRawIntBits((float) bits);
      case DOUBLE ->
          Double.doubleToRawLongBits(
              from == Kind.FLOAT ? (double) Float.intBitsToFloat((int) bits) : (double) bits);
      default -> bits;
    };
  }

  /** A number widens to those of higher rank. */
  private static int rank(Kind kind) {
    return switch (kind) {
      case BOOLEAN, REFERENCE, VOID -> 0;
      case BYTE -> 1;
      case SHORT, CHAR -> 2;
      case INT -> 3;
      case LONG -> 4;
      case FLOAT -> 5;
      case DOUBLE -> 6;
    };
  }

  static GuestException mismatch(GuestThread thread) {
    return thread.raise(Exceptions.ILLEGAL_ARGUMENT, "argument type mismatch");
  }
}
