package dev.belljar.vm.classfile;

import static dev.belljar.vm.classfile.BigEndian.s2;
import static dev.belljar.vm.classfile.BigEndian.s4;
import static dev.belljar.vm.classfile.BigEndian.u2;
import static org.objectweb.asm.Opcodes.*;

/**
 * A method's instructions as the class file has them (JVMS 6.5). Only {@link #length} copes with
 * malformed code; the rest expects the offset of an instruction that lies wholly within it.
 */
public final class RawCode {
  public static final int OPCODE_COUNT = 202;
  public static final int LDC2_W = 20;
  private static final int LDC_W = 19;
  private static final int ILOAD_0 = 26;
  private static final int ALOAD_3 = 45;
  private static final int ISTORE_0 = 59;
  private static final int ASTORE_3 = 78;
  private static final int WIDE = 196;
  private static final int GOTO_W = 200;
  private static final int JSR_W = 201;
  private static final int[] NO_TARGETS = {};

  private final byte[] code;

  public RawCode(byte[] code) {
    this.code = code;
  }

  public int size() {
    return code.length;
  }

  public int byteAt(int offset) {
    return code[offset] & 0xff;
  }

  /** The opcode, with short and wide forms folded into the plain one. {@code ldc2_w} stays. */
  public int opcode(int bci) {
    int opcode = byteAt(bci);
    if (opcode >= ILOAD_0 && opcode <= ALOAD_3) {
      return ILOAD + (opcode - ILOAD_0) / 4;
    }
    if (opcode >= ISTORE_0 && opcode <= ASTORE_3) {
      return ISTORE + (opcode - ISTORE_0) / 4;
    }
    return switch (opcode) {
      case WIDE -> byteAt(bci + 1);
      case LDC_W -> LDC;
      case GOTO_W -> GOTO;
      case JSR_W -> JSR;
      default -> opcode;
    };
  }

  /** The length of an instruction, which may run past the end of the code; 0 if it is illegal. */
  public int length(int bci) {
    int opcode = byteAt(bci);
    return switch (opcode) {
      case BIPUSH, LDC, NEWARRAY -> 2;
      case SIPUSH, LDC_W, LDC2_W, IINC, NEW, ANEWARRAY, CHECKCAST, INSTANCEOF -> 3;
      case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD, INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC ->
          3;
      case MULTIANEWARRAY -> 4;
      case INVOKEINTERFACE, INVOKEDYNAMIC, GOTO_W, JSR_W -> 5;
      case TABLESWITCH, LOOKUPSWITCH -> switchLength(bci);
      case WIDE ->
          bci + 1 == code.length || !usesLocal(byteAt(bci + 1))
              ? 0
              : byteAt(bci + 1) == IINC ? 6 : 4;
      default -> opcode >= OPCODE_COUNT ? 0 : usesLocal(opcode) ? 2 : isBranch(opcode) ? 3 : 1;
    };
  }

  private int switchLength(int bci) {
    boolean isTable = byteAt(bci) == TABLESWITCH;
    long cases = switchOperands(bci) + (isTable ? 12L : 8L);
    if (cases > code.length) {
      return 0;
    }
    long count = caseCount(bci);
    return count < (isTable ? 1 : 0) || count > code.length
        ? 0
        : (int) (cases + count * (isTable ? 4 : 8) - bci);
  }

  private static int switchOperands(int bci) {
    return (bci + 4) & ~3;
  }

  private long caseCount(int bci) {
    int operands = switchOperands(bci);
    long first = s4(code, operands + 4);
    return byteAt(bci) == TABLESWITCH ? s4(code, operands + 8) - first + 1 : first;
  }

  public boolean isWide(int bci) {
    return byteAt(bci) == WIDE;
  }

  /** The local variable of a load, store, {@code iinc} or {@code ret}. */
  public int local(int bci) {
    int opcode = byteAt(bci);
    if (opcode == WIDE) {
      return u2(code, bci + 2);
    }
    return usesLocal(opcode)
        ? byteAt(bci + 1)
        : (opcode - (opcode < ISTORE ? ILOAD_0 : ISTORE_0)) % 4;
  }

  public int poolIndex(int bci) {
    return byteAt(bci) == LDC ? byteAt(bci + 1) : u2(code, bci + 1);
  }

  /** The value of an {@code iconst}, {@code bipush} or {@code sipush}. */
  public int intConstant(int bci) {
    return switch (byteAt(bci)) {
      case BIPUSH -> code[bci + 1];
      case SIPUSH -> s2(code, bci + 1);
      default -> byteAt(bci) - ICONST_0;
    };
  }

  /** What an {@code iinc} adds. */
  public int increment(int bci) {
    return isWide(bci) ? s2(code, bci + 4) : code[bci + 2];
  }

  /** How far an instruction may jump, relative to itself. A switch's default comes first. */
  public int[] jumps(int bci) {
    int opcode = byteAt(bci);
    if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
      int operands = switchOperands(bci);
      int[] jumps = new int[(int) caseCount(bci) + 1];
      jumps[0] = s4(code, operands);
      for (int i = 1; i < jumps.length; i++) {
        jumps[i] = s4(code, operands + 12 + (i - 1) * (opcode == TABLESWITCH ? 4 : 8));
      }
      return jumps;
    }
    if (opcode == GOTO_W || opcode == JSR_W) {
      return new int[] {s4(code, bci + 1)};
    }
    return isBranch(opcode) ? new int[] {s2(code, bci + 1)} : NO_TARGETS;
  }

  /** The value that selects one of a switch's cases, counted from 0. */
  public int switchKey(int bci, int index) {
    int operands = switchOperands(bci);
    return byteAt(bci) == TABLESWITCH
        ? s4(code, operands + 4) + index
        : s4(code, operands + 8 + 8 * index);
  }

  public boolean hasZeroPadding(int switchBci) {
    for (int at = switchBci + 1; at < switchOperands(switchBci); at++) {
      if (code[at] != 0) {
        return false;
      }
    }
    return true;
  }

  public boolean hasAscendingKeys(int switchBci) {
    for (int i = 1; i < caseCount(switchBci); i++) {
      if (switchKey(switchBci, i - 1) >= switchKey(switchBci, i)) {
        return false;
      }
    }
    return true;
  }

  public static boolean isLoad(int opcode) {
    return opcode >= ILOAD && opcode <= ALOAD;
  }

  public static boolean isStore(int opcode) {
    return opcode >= ISTORE && opcode <= ASTORE;
  }

  public static boolean isArrayLoad(int opcode) {
    return opcode >= IALOAD && opcode <= SALOAD;
  }

  public static boolean isArrayStore(int opcode) {
    return opcode >= IASTORE && opcode <= SASTORE;
  }

  public static boolean usesLocal(int opcode) {
    return isLoad(opcode) || isStore(opcode) || opcode == IINC || opcode == RET;
  }

  /**
   * Whether control can pass straight on to the next instruction. After a {@code jsr} it cannot.
   */
  public static boolean fallsThrough(int opcode) {
    return (opcode < GOTO || opcode > RETURN) && opcode != ATHROW;
  }

  private static boolean isBranch(int opcode) {
    return (opcode >= IFEQ && opcode <= JSR) || opcode == IFNULL || opcode == IFNONNULL;
  }
}
