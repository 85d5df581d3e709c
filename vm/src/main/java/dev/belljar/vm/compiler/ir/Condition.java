package dev.belljar.vm.compiler.ir;

import org.objectweb.asm.Opcodes;

/** A comparison of two {@code int}s, in the order of the JVM's branch opcodes. */
public enum Condition {
  EQUAL,
  NOT_EQUAL,
  LESS,
  GREATER_OR_EQUAL,
  GREATER,
  LESS_OR_EQUAL,
  /** The left operand is at least zero and less than the right, as an array index must be. */
  BELOW,
  NOT_BELOW;

  private static final Condition[] ALL = values();

  public static Condition ofBranch(int opcode) {
    if (opcode >= Opcodes.IFNULL) return ALL[opcode - Opcodes.IFNULL];
    return ALL[
        opcode >= Opcodes.IF_ACMPEQ
            ? opcode - Opcodes.IF_ACMPEQ
            : (opcode - Opcodes.IFEQ) % BELOW.ordinal()];
  }

  public Condition negate() {
    return ALL[ordinal() ^ 1];
  }

  /** The same condition for swapped operands. There is none for {@link #BELOW}. */
  public Condition mirror() {
    return switch (this) {
      case LESS -> GREATER;
      case GREATER -> LESS;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      default -> this;
    };
  }

  public boolean holds(int left, int right) {
    return switch (this) {
      case EQUAL -> left == right;
      case LESS -> left < right;
      case GREATER -> left > right;
      case BELOW -> left >= 0 && left < right;
      default -> !negate().holds(left, right);
    };
  }
}
