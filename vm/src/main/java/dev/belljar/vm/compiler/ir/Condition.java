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
  /** Less, as unsigned numbers. If the right operand is a length, the left is an index in range. */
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

  /** Whether the other condition is sure to hold of the same operands. */
  public boolean implies(Condition other) {
    return this == other
        || switch (this) {
          case EQUAL -> other == LESS_OR_EQUAL || other == GREATER_OR_EQUAL;
          case LESS, BELOW -> other == LESS || other == LESS_OR_EQUAL || other == NOT_EQUAL;
          case GREATER -> other == GREATER_OR_EQUAL || other == NOT_EQUAL;
          default -> false;
        };
  }

  public boolean holds(int left, int right) {
    return switch (this) {
      case EQUAL -> left == right;
      case LESS -> left < right;
      case GREATER -> left > right;
      case BELOW -> Integer.compareUnsigned(left, right) < 0;
      default -> !negate().holds(left, right);
    };
  }
}
