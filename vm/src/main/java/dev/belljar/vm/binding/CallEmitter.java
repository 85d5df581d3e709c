package dev.belljar.vm.binding;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import org.objectweb.asm.MethodVisitor;

/** Emits host bytecode for the calling convention of {@link Code}. */
public final class CallEmitter {
  public static final String CODE = "dev/belljar/vm/classes/Code";
  public static final String CONTEXT = "dev/belljar/vm/classes/ThreadContext";

  // The local variables of a call method.
  public static final int THREAD = 1;
  public static final int FP = 2;
  private static final int FIRST_ARGUMENT = 4;

  private CallEmitter() {}

  public static int directCount(int arguments) {
    return Math.min(arguments, Code.MAX_DIRECT_ARGUMENTS);
  }

  public static String callName(int arguments) {
    return "call" + directCount(arguments);
  }

  public static String callDescriptor(int arguments) {
    return "(L" + CONTEXT + ";J" + "J".repeat(directCount(arguments)) + ")J";
  }

  /** The first local variable past the parameters of a call method. */
  public static int firstFreeLocal(int arguments) {
    return FIRST_ARGUMENT + 2 * directCount(arguments);
  }

  /** In a call method, pushes an argument as its own kind. */
  public static void loadArgument(MethodVisitor code, int index, Kind kind) {
    if (index < Code.MAX_DIRECT_ARGUMENTS) {
      code.visitVarInsn(LLOAD, FIRST_ARGUMENT + 2 * index);
    } else {
      loadExtraSlot(code, index);
      code.visitInsn(LALOAD);
    }
    fromBits(code, kind);
  }

  /** Pushes the array and the index for an argument that does not travel directly. */
  public static void loadExtraSlot(MethodVisitor code, int index) {
    code.visitVarInsn(ALOAD, THREAD);
    if (index < ThreadContext.USUAL_ARGUMENTS) {
      code.visitFieldInsn(GETFIELD, CONTEXT, "extraArguments", "[J");
    } else {
      code.visitIntInsn(SIPUSH, index + 1);
      code.visitMethodInsn(INVOKEVIRTUAL, CONTEXT, "argumentsFor", "(I)[J", false);
    }
    code.visitIntInsn(SIPUSH, index);
  }

  /** Turns the {@code long} on the stack into a value of the kind; drops it for {@code void}. */
  public static void fromBits(MethodVisitor code, Kind kind) {
    if (kind == Kind.VOID) code.visitInsn(POP2);
    else if (!kind.isWide()) code.visitInsn(L2I);
    if (kind == Kind.FLOAT)
      code.visitMethodInsn(INVOKESTATIC, "java/lang/Float", "intBitsToFloat", "(I)F", false);
    if (kind == Kind.DOUBLE)
      code.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "longBitsToDouble", "(J)D", false);
  }

  /** The reverse of {@link #fromBits}. */
  public static void toBits(MethodVisitor code, Kind kind) {
    if (kind == Kind.FLOAT)
      code.visitMethodInsn(INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I", false);
    if (kind == Kind.DOUBLE)
      code.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
    if (kind == Kind.VOID) code.visitInsn(LCONST_0);
    else if (!kind.isWide()) code.visitInsn(I2L);
  }
}
