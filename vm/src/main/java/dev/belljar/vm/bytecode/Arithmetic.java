package dev.belljar.vm.bytecode;

import static org.objectweb.asm.Opcodes.*;

/**
 * The arithmetic instructions as functions on bits: an {@code int} sign-extended, floating point
 * raw.
 */
public final class Arithmetic {
  private Arithmetic() {}

  public static boolean handles(int opcode) {
    return opcode >= IADD && opcode <= DCMPG && opcode != IINC;
  }

  public static boolean isUnary(int opcode) {
    return (opcode >= INEG && opcode <= DNEG) || (opcode >= I2L && opcode <= I2S);
  }

  /** Whether a second operand of zero throws. */
  public static boolean divides(int opcode) {
    return opcode == IDIV || opcode == IREM || opcode == LDIV || opcode == LREM;
  }

  public static Kind firstOperand(int opcode) {
    if (opcode <= DNEG) return StackEffect.kindInFamily((opcode - IADD) % 4, 0);
    if (opcode <= LXOR) return StackEffect.kindInFamily((opcode - ISHL) % 2, 0);
    if (opcode <= D2F) return StackEffect.kindInFamily((opcode - I2L) / 3, 0);
    return opcode <= I2S
        ? Kind.INT
        : opcode == LCMP ? Kind.LONG : opcode <= FCMPG ? Kind.FLOAT : Kind.DOUBLE;
  }

  /** {@code VOID} if there is none. */
  public static Kind secondOperand(int opcode) {
    return isUnary(opcode)
        ? Kind.VOID
        : opcode >= ISHL && opcode <= LUSHR ? Kind.INT : firstOperand(opcode);
  }

  public static Kind result(int opcode) {
    return switch (opcode) {
      case I2L, F2L, D2L -> Kind.LONG;
      case I2F, L2F, D2F -> Kind.FLOAT;
      case I2D, L2D, F2D -> Kind.DOUBLE;
      default -> opcode <= LXOR ? firstOperand(opcode) : Kind.INT;
    };
  }

  public static long apply(int opcode, long a, long b) {
    return switch (opcode) {
      case IADD -> (int) (a + b);
      case ISUB -> (int) (a - b);
      case IMUL -> (int) (a * b);
      case IDIV -> (int) a / (int) b;
      case IREM -> (int) a % (int) b;
      case INEG -> -(int) a;
      case ISHL -> (int) a << b;
      case ISHR -> (int) a >> b;
      case IUSHR -> (int) a >>> b;
      case IAND, LAND -> a & b;
      case IOR, LOR -> a | b;
      case IXOR, LXOR -> a ^ b;
      case LADD -> a + b;
      case LSUB -> a - b;
      case LMUL -> a * b;
      case LDIV -> a / b;
      case LREM -> a % b;
      case LNEG -> -a;
      case LSHL -> a << b;
      case LSHR -> a >> b;
      case LUSHR -> a >>> b;
      case LCMP -> Long.compare(a, b);
      case I2L, L2I -> (int) a;
      case I2B -> (byte) a;
      case I2C -> (char) a;
      case I2S -> (short) a;
      case I2F, L2F -> bits((float) a);
      case I2D, L2D -> bits((double) a);
      default ->
          firstOperand(opcode) == Kind.FLOAT
              ? applyToFloats(opcode, Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b))
              : applyToDoubles(opcode, Double.longBitsToDouble(a), Double.longBitsToDouble(b));
    };
  }

  private static long applyToFloats(int opcode, float a, float b) {
    return switch (opcode) {
      case FADD -> bits(a + b);
      case FSUB -> bits(a - b);
      case FMUL -> bits(a * b);
      case FDIV -> bits(a / b);
      case FREM -> bits(a % b);
      case FNEG -> bits(-a);
      case F2I -> (int) a;
      case F2L -> (long) a;
      case F2D -> bits((double) a);
      case FCMPL -> applyToDoubles(DCMPL, a, b);
      case FCMPG -> applyToDoubles(DCMPG, a, b);
      default -> throw new IllegalArgumentException("opcode " + opcode);
    };
  }

  private static long applyToDoubles(int opcode, double a, double b) {
    return switch (opcode) {
      case DADD -> bits(a + b);
      case DSUB -> bits(a - b);
      case DMUL -> bits(a * b);
      case DDIV -> bits(a / b);
      case DREM -> bits(a % b);
      case DNEG -> bits(-a);
      case D2I -> (int) a;
      case D2L -> (long) a;
      case D2F -> bits((float) a);
      case DCMPL -> a > b ? 1 : a == b ? 0 : -1;
      case DCMPG -> a < b ? -1 : a == b ? 0 : 1;
      default -> throw new IllegalArgumentException("opcode " + opcode);
    };
  }

  /** The bits of what {@code lconst}, {@code fconst} or {@code dconst} pushes. */
  public static long constant(int opcode) {
    if (opcode >= DCONST_0) return bits((double) (opcode - DCONST_0));
    return opcode >= FCONST_0 ? bits((float) (opcode - FCONST_0)) : opcode - LCONST_0;
  }

  private static long bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }
}
