package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.runtime.GuestException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes the host bytecode of one method. Every local has one type and is set on entry, and the
 * operand stack is empty at nearly every label. So one stack map frame fits everywhere, and none
 * needs computing.
 */
final class Assembler extends MethodVisitor {
  private static final String GUEST_EXCEPTION = Type.getInternalName(GuestException.class);

  private static final int GOTO_W = 200;

  private final String className;
  private final boolean farJumps;
  private final List<Object> constants = new ArrayList<>();
  private final Map<Object, Integer> indices = new IdentityHashMap<>();
  private Object[] localTypes = {};
  private boolean hasFullFrame;

  /**
   * @param farJumps whether a jump may have to reach further than 32 KiB
   */
  Assembler(MethodVisitor target, String className, boolean farJumps) {
    super(ASM9, target);
    this.className = className;
    this.farJumps = farJumps;
  }

  /** The host objects that the code uses, in the order of the fields that must hold them. */
  List<Object> constants() {
    return constants;
  }

  void declareLocals(List<Object> types) {
    localTypes = types.toArray();
  }

  /** Marks a jump target. Several may coincide. */
  void target(Label label) {
    visitLabel(label);
    if (hasFullFrame) visitFrame(F_SAME, 0, null, 0, null);
    else visitFrame(F_FULL, localTypes.length, localTypes, 0, null);
    hasFullFrame = true;
  }

  /**
   * Marks a jump target at which temporaries, from this local on, hold {@code int}s. No plain
   * {@link #target} may follow.
   */
  void targetWithInts(Label label, int firstLocal, int count) {
    List<Object> types = new ArrayList<>();
    int slots = 0;
    for (int i = 0; slots < firstLocal; i++) {
      types.add(localTypes[i]);
      slots += LONG.equals(localTypes[i]) ? 2 : 1;
    }
    types.addAll(Collections.nCopies(count, INTEGER));
    visitLabel(label);
    visitFrame(F_FULL, types.size(), types.toArray(), 0, null);
  }

  /**
   * Marks a jump target with an {@code int} and so many wide values on the operand stack. Of the
   * locals, only the thread and the frame are live there.
   */
  void targetWithOperands(Label label, int longs) {
    Object[] operands = new Object[1 + longs];
    Arrays.fill(operands, LONG);
    operands[0] = INTEGER;
    visitLabel(label);
    visitFrame(F_FULL, CallEmitter.FP + 1, localTypes, operands.length, operands);
  }

  /**
   * Marks a handler, and drops the host's exception. It must not coincide with a {@link #target}.
   */
  void handler(Label label) {
    visitLabel(label);
    visitFrame(F_SAME1, 0, null, 1, new Object[] {GUEST_EXCEPTION});
    visitInsn(POP);
  }

  /** Sends guest exceptions to the handler, from here until the returned label is visited. */
  Label protect(Label handler) {
    Label start = new Label();
    Label end = new Label();
    visitTryCatchBlock(start, end, handler, GUEST_EXCEPTION);
    visitLabel(start);
    return end;
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    if (!farJumps) {
      super.visitJumpInsn(opcode, label);
    } else if (opcode == GOTO) {
      super.visitJumpInsn(GOTO_W, label);
    } else {
      Label otherwise = new Label();
      super.visitJumpInsn(IFEQ + ((opcode - IFEQ) ^ 1), otherwise);
      super.visitJumpInsn(GOTO_W, label);
      target(otherwise);
    }
  }

  void jumpNear(int opcode, Label label) {
    super.visitJumpInsn(opcode, label);
  }

  void pushInt(int value) {
    if (value >= -1 && value <= 5) visitInsn(ICONST_0 + value);
    else if (value == (byte) value) visitIntInsn(BIPUSH, value);
    else if (value == (short) value) visitIntInsn(SIPUSH, value);
    else visitLdcInsn(value);
  }

  void pushLong(long value) {
    if (value == 0 || value == 1) visitInsn(LCONST_0 + (int) value);
    else visitLdcInsn(value);
  }

  void addLong(long value) {
    if (value == 0) return;
    pushLong(value);
    visitInsn(LADD);
  }

  void pushConstant(Kind kind, long bits) {
    float asFloat = Float.intBitsToFloat((int) bits);
    double asDouble = Double.longBitsToDouble(bits);
    if (kind == Kind.FLOAT && !Float.isNaN(asFloat)) visitLdcInsn(asFloat);
    else if (kind == Kind.DOUBLE && !Double.isNaN(asDouble)) visitLdcInsn(asDouble);
    else if (kind == Kind.INT || kind == Kind.REFERENCE) pushInt((int) bits);
    else {
      pushLong(bits);
      CallEmitter.fromBits(this, kind);
    }
  }

  /** Ties an object's life to that of the host class. */
  void keepAlive(Object value) {
    constants.add(new AtomicReference<>(value));
  }

  /**
   * Pushes a host object from a static final field, which the host's compilers fold to a constant.
   */
  void pushObject(Object value) {
    int index = indices.computeIfAbsent(value, _ -> constants.size());
    if (index == constants.size()) constants.add(value);
    visitFieldInsn(GETSTATIC, className, fieldName(index), fieldDescriptor(value));
  }

  static String fieldName(int index) {
    return "c" + index;
  }

  static String fieldDescriptor(Object value) {
    return Type.getDescriptor(value.getClass());
  }

  void pushThread() {
    visitVarInsn(ALOAD, CallEmitter.THREAD);
  }

  void pushThreadField(String name) {
    pushThread();
    visitFieldInsn(GETFIELD, CallEmitter.CONTEXT, name, "J");
  }

  void call(HostMethod method) {
    visitMethodInsn(INVOKESTATIC, method.owner(), method.name(), method.descriptor(), false);
  }

  /** Jumps if the condition holds of the two {@code int}s on the stack, or of the one and zero. */
  void jumpIf(Condition condition, boolean withZero, Label label) {
    visitJumpInsn((withZero ? IFEQ : IF_ICMPEQ) + condition.ordinal(), label);
  }
}
