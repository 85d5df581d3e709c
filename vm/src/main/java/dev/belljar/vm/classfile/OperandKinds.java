package dev.belljar.vm.classfile;

import static org.objectweb.asm.Opcodes.*;

/**
 * What an instruction takes from the operand stack and leaves on it, one letter to a value, deepest
 * first: I, J, F and D as in descriptors, and A for any reference.
 */
public record OperandKinds(String pops, String pushes) {
  private static final String ARRAY_ELEMENTS = "IJFDABCS";
  private static final OperandKinds[] BY_OPCODE = tabulate();

  /**
   * The effect of an opcode as {@link RawCode#opcode} gives it. The effect is empty where it
   * depends on operands: for {@code ldc}, fields, calls, {@code multianewarray}, and {@code pop} to
   * {@code swap}.
   */
  public static OperandKinds of(int opcode) {
    return BY_OPCODE[opcode];
  }

  /** The element letter of an array load or store, with B for both byte and boolean. */
  public static char arrayElement(int opcode) {
    return ARRAY_ELEMENTS.charAt(opcode - (opcode < IASTORE ? IALOAD : IASTORE));
  }

  /** How many slots {@code pop} to {@code swap} drop, copy or move from the top of the stack. */
  public static int shuffledSlots(int opcode) {
    return opcode == POP2 || (opcode >= DUP2 && opcode <= DUP2_X2) ? 2 : 1;
  }

  /** How many slots lie between the shuffled ones and the place where they are inserted. */
  public static int skippedSlots(int opcode) {
    return opcode == SWAP ? 1 : opcode < DUP ? 0 : (opcode - DUP) % 3;
  }

  /** How many locals a load, store, {@code iinc} or {@code ret} touches. */
  public static int localSlots(int opcode) {
    return opcode == LLOAD || opcode == DLOAD || opcode == LSTORE || opcode == DSTORE ? 2 : 1;
  }

  /** The number of slots that some values take. */
  public static int slots(String kinds) {
    int slots = 0;
    for (int i = 0; i < kinds.length(); i++) {
      slots += Descriptors.slots(kinds.charAt(i));
    }
    return slots;
  }

  private static OperandKinds[] tabulate() {
    OperandKinds[] table = new OperandKinds[IFNONNULL + 1];
    for (int opcode = 0; opcode < table.length; opcode++) {
      String effect = describe(opcode);
      int arrow = effect.indexOf('>');
      table[opcode] = new OperandKinds(effect.substring(0, arrow), effect.substring(arrow + 1));
    }
    return table;
  }

  private static String describe(int opcode) {
    return switch (opcode) {
      case ICONST_M1,
          ICONST_0,
          ICONST_1,
          ICONST_2,
          ICONST_3,
          ICONST_4,
          ICONST_5,
          BIPUSH,
          SIPUSH,
          ILOAD ->
          ">I";
      case LCONST_0, LCONST_1, LLOAD -> ">J";
      case FCONST_0, FCONST_1, FCONST_2, FLOAD -> ">F";
      case DCONST_0, DCONST_1, DLOAD -> ">D";
      case ACONST_NULL, ALOAD, NEW, JSR -> ">A";
      case IALOAD, BALOAD, CALOAD, SALOAD -> "AI>I";
      case LALOAD -> "AI>J";
      case FALOAD -> "AI>F";
      case DALOAD -> "AI>D";
      case AALOAD -> "AI>A";
      case IASTORE, BASTORE, CASTORE, SASTORE -> "AII>";
      case LASTORE -> "AIJ>";
      case FASTORE -> "AIF>";
      case DASTORE -> "AID>";
      case AASTORE -> "AIA>";
      case ISTORE, IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE, TABLESWITCH, LOOKUPSWITCH, IRETURN -> "I>";
      case LSTORE, LRETURN -> "J>";
      case FSTORE, FRETURN -> "F>";
      case DSTORE, DRETURN -> "D>";
      case ASTORE, ARETURN, ATHROW, MONITORENTER, MONITOREXIT, IFNULL, IFNONNULL -> "A>";
      case IADD, ISUB, IMUL, IDIV, IREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR -> "II>I";
      case LADD, LSUB, LMUL, LDIV, LREM, LAND, LOR, LXOR -> "JJ>J";
      case FADD, FSUB, FMUL, FDIV, FREM -> "FF>F";
      case DADD, DSUB, DMUL, DDIV, DREM -> "DD>D";
      case LSHL, LSHR, LUSHR -> "JI>J";
      case INEG, I2B, I2C, I2S -> "I>I";
      case LNEG -> "J>J";
      case FNEG -> "F>F";
      case DNEG -> "D>D";
      case I2L -> "I>J";
      case I2F -> "I>F";
      case I2D -> "I>D";
      case L2I -> "J>I";
      case L2F -> "J>F";
      case L2D -> "J>D";
      case F2I -> "F>I";
      case F2L -> "F>J";
      case F2D -> "F>D";
      case D2I -> "D>I";
      case D2L -> "D>J";
      case D2F -> "D>F";
      case LCMP -> "JJ>I";
      case FCMPL, FCMPG -> "FF>I";
      case DCMPL, DCMPG -> "DD>I";
      case IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE -> "II>";
      case IF_ACMPEQ, IF_ACMPNE -> "AA>";
      case NEWARRAY, ANEWARRAY -> "I>A";
      case ARRAYLENGTH, INSTANCEOF -> "A>I";
      case CHECKCAST -> "A>A";
      default -> ">";
    };
  }
}
