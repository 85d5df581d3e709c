package dev.belljar.vm.linker;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The casts, widening, boxing and unboxing between a lambda's interface and its implementation. */
final class Conversions {
  private static final List<Kind> WIDENING_ORDER =
      List.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE);

  private Conversions() {}

  /** JLS 5.3. */
  static boolean isImplicit(GuestThread thread, VmClass from, VmClass to) {
    if (to.isPrimitive())
      return widens(from.isPrimitive() ? from.kind() : unboxed(from.descriptor()), to.kind());
    return (from.isPrimitive() ? thread.jdkClass(Boxes.className(from.kind())) : from)
        .isSubtypeOf(to);
  }

  /** A result may also be dropped or cast. */
  static boolean canReturn(GuestThread thread, VmClass from, VmClass to) {
    if (to.kind() == Kind.VOID) return true;
    if (from.kind() == Kind.VOID) return false;
    boolean needsOnlyCast =
        !from.isPrimitive() && (!to.isPrimitive() || unboxed(from.descriptor()) == Kind.REFERENCE);
    return needsOnlyCast || isImplicit(thread, from, to);
  }

  private static boolean widens(Kind from, Kind to) {
    int rank = WIDENING_ORDER.indexOf(from == Kind.CHAR ? Kind.SHORT : from);
    return from == to || (rank >= 0 && rank < WIDENING_ORDER.indexOf(to));
  }

  /** Converts the value on the stack from one field descriptor, or "V", to another. */
  static void emit(MethodVisitor code, String from, String to) {
    Kind source = Kind.of(from.charAt(0));
    Kind target = Kind.of(to.charAt(0));
    if (from.equals(to)) return;
    if (target == Kind.VOID) code.visitInsn(source.isWide() ? POP2 : POP);
    else if (source == Kind.REFERENCE && target == Kind.REFERENCE)
      cast(code, Type.getType(to).getInternalName());
    else if (source == Kind.REFERENCE) unbox(code, unboxed(from), target);
    else if (target == Kind.REFERENCE)
      code.visitMethodInsn(
          INVOKESTATIC,
          Boxes.className(source),
          "valueOf",
          "(" + from + ")L" + Boxes.className(source) + ";",
          false);
    else widen(code, source.onStack(), target.onStack());
  }

  private static void cast(MethodVisitor code, String className) {
    if (!className.equals(SpunClass.OBJECT)) code.visitTypeInsn(CHECKCAST, className);
  }

  /**
   * @param boxed the kind in the box, or {@code REFERENCE} if the static type does not tell
   */
  private static void unbox(MethodVisitor code, Kind boxed, Kind target) {
    Kind read = boxed == Kind.REFERENCE ? target : boxed;
    String owner =
        boxed == Kind.REFERENCE && WIDENING_ORDER.contains(target)
            ? "java/lang/Number"
            : Boxes.className(read);
    if (boxed == Kind.REFERENCE) cast(code, owner);
    code.visitMethodInsn(
        INVOKEVIRTUAL, owner, read.keyword() + "Value", "()" + read.descriptor(), false);
    widen(code, read.onStack(), target.onStack());
  }

  private static void widen(MethodVisitor code, Kind from, Kind to) {
    if (from == to) return;
    code.visitInsn(
        switch (from) {
          case INT -> to == Kind.LONG ? I2L : to == Kind.FLOAT ? I2F : I2D;
          case LONG -> to == Kind.FLOAT ? L2F : L2D;
          default -> F2D;
        });
  }

  /** The kind that a class boxes, or {@code REFERENCE} if it is no box. */
  private static Kind unboxed(String descriptor) {
    for (Kind kind : Kind.values()) {
      if (kind != Kind.REFERENCE
          && kind != Kind.VOID
          && descriptor.equals("L" + Boxes.className(kind) + ";")) return kind;
    }
    return Kind.REFERENCE;
  }
}
