package dev.belljar.vm.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ConstantPool;

/**
 * What an instruction does to the operand stack.
 *
 * @param taken the slots that it pops
 * @param result what it pushes
 */
public record StackEffect(int taken, Kind result) {
  private static final Kind[] TYPED = {
    Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE, Kind.REFERENCE, Kind.BYTE, Kind.CHAR, Kind.SHORT
  };

  /** The kind in a family of typed opcodes, which all list their members in one order. */
  public static Kind kindInFamily(int opcode, int firstOpcode) {
    return TYPED[opcode - firstOpcode];
  }

  /** The effect of an instruction, which must not be one that {@link #shuffle} handles. */
  public static StackEffect of(MethodBody body, int pc) {
    int opcode = body.opcode(pc);
    if (Instruction.isLoad(opcode)) return new StackEffect(0, kindInFamily(opcode, ILOAD));
    if (Instruction.isStore(opcode))
      return new StackEffect(kindInFamily(opcode, ISTORE).slots(), Kind.VOID);
    if (opcode >= IALOAD && opcode <= SALOAD)
      return new StackEffect(2, kindInFamily(opcode, IALOAD).onStack());
    if (opcode >= IASTORE && opcode <= SASTORE)
      return new StackEffect(2 + kindInFamily(opcode, IASTORE).slots(), Kind.VOID);
    if (Arithmetic.handles(opcode)) {
      return new StackEffect(
          Arithmetic.firstOperand(opcode).slots() + Arithmetic.secondOperand(opcode).slots(),
          Arithmetic.result(opcode));
    }
    if (Instruction.isInvoke(opcode)) {
      Signature signature = body.callSignature(pc);
      return new StackEffect(signature.slots(), signature.result().onStack());
    }
    if (opcode >= GETSTATIC && opcode <= PUTFIELD) {
      Kind kind = Kind.of(body.pool().memberDescriptor(body.poolIndex(pc)).charAt(0)).onStack();
      int receiver = opcode >= GETFIELD ? 1 : 0;
      return opcode == GETSTATIC || opcode == GETFIELD
          ? new StackEffect(receiver, kind)
          : new StackEffect(receiver + kind.slots(), Kind.VOID);
    }
    return switch (opcode) {
      case ACONST_NULL, NEW -> new StackEffect(0, Kind.REFERENCE);
      case SIPUSH, Metering.PUSH_ROOM -> new StackEffect(0, Kind.INT);
      case LCONST_0, LCONST_1 -> new StackEffect(0, Kind.LONG);
      case FCONST_0, FCONST_1, FCONST_2 -> new StackEffect(0, Kind.FLOAT);
      case DCONST_0, DCONST_1 -> new StackEffect(0, Kind.DOUBLE);
      case LDC -> new StackEffect(0, constantKind(body.pool(), body.poolIndex(pc)).onStack());
      case ARRAYLENGTH, INSTANCEOF -> new StackEffect(1, Kind.INT);
      case NEWARRAY, ANEWARRAY, CHECKCAST -> new StackEffect(1, Kind.REFERENCE);
      case MULTIANEWARRAY ->
          new StackEffect(Instruction.dimensions(body.instruction(pc)), Kind.REFERENCE);
      case NOP, IINC, GOTO, RETURN -> new StackEffect(0, Kind.VOID);
      case Metering.SPEND,
          Metering.CHECKPOINT,
          Metering.SPEND_ON_ARRAY,
          Metering.SHORTCUT,
          Metering.DESCEND,
          Metering.ASCEND ->
          new StackEffect(0, Kind.VOID);
      case POP2,
          LRETURN,
          DRETURN,
          IF_ICMPEQ,
          IF_ICMPNE,
          IF_ICMPLT,
          IF_ICMPGE,
          IF_ICMPGT,
          IF_ICMPLE,
          IF_ACMPEQ,
          IF_ACMPNE ->
          new StackEffect(2, Kind.VOID);
      case POP,
          IRETURN,
          FRETURN,
          ARETURN,
          IFEQ,
          IFNE,
          IFLT,
          IFGE,
          IFGT,
          IFLE,
          IFNULL,
          IFNONNULL,
          TABLESWITCH,
          LOOKUPSWITCH,
          ATHROW,
          MONITORENTER,
          MONITOREXIT,
          Metering.POP_ROOM ->
          new StackEffect(1, Kind.VOID);
      default -> throw new IllegalArgumentException("opcode " + opcode);
    };
  }

  /** The kind of what {@code ldc} loads. */
  public static Kind constantKind(ConstantPool pool, int index) {
    return switch (pool.tag(index)) {
      case ConstantPool.INTEGER -> Kind.INT;
      case ConstantPool.FLOAT -> Kind.FLOAT;
      case ConstantPool.LONG -> Kind.LONG;
      case ConstantPool.DOUBLE -> Kind.DOUBLE;
      case ConstantPool.DYNAMIC -> Kind.of(pool.memberDescriptor(index).charAt(0));
      default -> Kind.REFERENCE;
    };
  }

  public static boolean isShuffle(int opcode) {
    return opcode >= DUP && opcode <= SWAP;
  }

  /** How many of the top slots a {@code dup} or {@code swap} copies. */
  public static int copiedSlots(int opcode) {
    return opcode >= DUP2 && opcode != SWAP ? 2 : 1;
  }

  /** How many slots, those included, it puts the copy under. */
  public static int movedSlots(int opcode) {
    return copiedSlots(opcode) + (opcode == SWAP ? 1 : (opcode - DUP) % 3);
  }

  /**
   * Applies a {@code dup} or {@code swap} to an array that models a frame, and returns the new top.
   */
  public static int shuffle(int opcode, Object slots, int top) {
    int copied = copiedSlots(opcode);
    int under = movedSlots(opcode);
    System.arraycopy(slots, top - under, slots, top - under + copied, under);
    System.arraycopy(slots, top, slots, top - under, copied);
    return opcode == SWAP ? top : top + copied;
  }
}
