package dev.belljar.vm.bytecode;

import org.objectweb.asm.Opcodes;

/**
 * A decoded instruction: {@code | operand (24) | opcode (8) |}.
 *
 * <p>Opcodes are ASM's, so short and wide forms are gone. Every small {@code int} constant is a
 * {@code SIPUSH}. A branch's operand is the index of its target; a switch's or an {@code
 * invokedynamic}'s is its ordinal in the method. {@code IINC} has {@code | delta (8) | local (16)
 * |} and {@code MULTIANEWARRAY} has {@code | dimensions (8) | class (16) |}.
 */
public final class Instruction {
  private Instruction() {}

  public static int of(int opcode, int operand) {
    return operand << 8 | opcode;
  }

  public static int opcode(int instruction) {
    return instruction & 0xff;
  }

  public static int operand(int instruction) {
    return instruction >> 8;
  }

  /** The operand's low 16 bits: a local variable or a constant pool index. */
  public static int index(int instruction) {
    return (char) (instruction >> 8);
  }

  public static int increment(int instruction) {
    return instruction >> 24;
  }

  public static int dimensions(int instruction) {
    return instruction >>> 24;
  }

  /** Whether the operand is a target. */
  public static boolean isBranch(int opcode) {
    return (opcode >= Opcodes.IFEQ && opcode <= Opcodes.JSR)
        || opcode == Opcodes.IFNULL
        || opcode == Opcodes.IFNONNULL;
  }

  public static boolean isSwitch(int opcode) {
    return opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH;
  }

  public static boolean isReturn(int opcode) {
    return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
  }

  public static boolean isInvoke(int opcode) {
    return opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC;
  }

  public static boolean isLoad(int opcode) {
    return opcode >= Opcodes.ILOAD && opcode <= Opcodes.ALOAD;
  }

  public static boolean isStore(int opcode) {
    return opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE;
  }

  public static boolean fallsThrough(int opcode) {
    return (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN) && opcode != Opcodes.ATHROW;
  }
}
