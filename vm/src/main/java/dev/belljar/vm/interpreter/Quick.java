package dev.belljar.vm.interpreter;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Arithmetic;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.stack.Frames;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/**
 * The quickened instructions that the interpreter runs, in the format of {@link Instruction}. They
 * are the JVM's, with locals as byte offsets and kinds of equal size merged, plus those below,
 * which take opcodes that decoding has freed.
 *
 * <p>Invariant: once an instruction has a form that the inner loop runs, its operand never changes.
 * That loop reads opcode and operand apart, while other threads link the same method.
 */
final class Quick {
  /** The instruction has not run yet, or cannot be linked for all who share the method. */
  static final int UNLINKED = 0;

  // The operand is the field's offset.
  static final int GET_BYTE = 26;
  static final int GET_CHAR = 27;
  static final int GET_INT = 28;
  static final int GET_LONG = 29;
  static final int PUT_BOOLEAN = 30;
  static final int PUT_INT = 31;
  static final int PUT_LONG = 32;
  static final int PUT_REFERENCE = 33;

  /** Any other field. */
  static final int GET_ANY = 34;

  static final int PUT_ANY = 35;

  /** An {@code int} or a reference in a mirror, at the offset in the operand. */
  static final int GET_STATIC_INT = 36;

  /** The operand is the offset of the constant's slot in the mirror. */
  static final int PUSH_OBJECT = 37;

  static final int PUSH_MIRROR = 38;
  static final int PUSH_LONG = 39;
  static final int INVOKE = 40;

  /** The operand is an opcode for {@link Arithmetic}. */
  static final int COMPUTE = 41;

  /** The instruction is linked, but rare enough to leave to the slow path. */
  static final int SLOW = 42;

  // Superinstructions: two instructions in one. The second stays in place for jumps to it.
  /** The operand is that of the load. The field's offset is in the next instruction. */
  static final int LOAD_THEN_GET_INT = 43;

  /** {@code | second local (12) | first local (12) |}, as byte offsets. */
  static final int LOAD_TWO = 44;

  private static final int MAX_OPERAND = (1 << 23) - 1;

  private Quick() {}

  /** The quick form of an instruction that needs no resolution, or {@link #UNLINKED} if it does. */
  static int ofPlain(MethodBody body, int pc) {
    int instruction = body.instruction(pc);
    int opcode = Instruction.opcode(instruction);
    int local = Instruction.index(instruction) * Frames.SLOT;
    return switch (opcode) {
      case NOP -> Instruction.of(GOTO, pc + 1);
      case ACONST_NULL, FCONST_0 -> SIPUSH;
      case LCONST_0, DCONST_0 -> PUSH_LONG;
      case LCONST_1 -> Instruction.of(PUSH_LONG, 1);
      case ILOAD, FLOAD, ALOAD -> load(body, pc, local);
      case LLOAD, DLOAD -> Instruction.of(LLOAD, local);
      case ISTORE, FSTORE, ASTORE -> Instruction.of(ISTORE, local);
      case LSTORE, DSTORE -> Instruction.of(LSTORE, local);
      case IALOAD, FALOAD, AALOAD -> Instruction.of(IALOAD, Kind.INT.shift());
      case LALOAD, DALOAD -> Instruction.of(LALOAD, Kind.LONG.shift());
      case CALOAD -> Instruction.of(CALOAD, Kind.CHAR.shift());
      case IASTORE, FASTORE -> Instruction.of(IASTORE, Kind.INT.shift());
      case LASTORE, DASTORE -> Instruction.of(LASTORE, Kind.LONG.shift());
      case CASTORE, SASTORE -> Instruction.of(CASTORE, Kind.CHAR.shift());
      case ARRAYLENGTH -> Instruction.of(GET_INT, Layout.ARRAY_LENGTH);
      case IFNULL -> instruction - IFNULL + IFEQ;
      case IFNONNULL -> instruction - IFNONNULL + IFNE;
      case IF_ACMPEQ, IF_ACMPNE -> instruction - IF_ACMPEQ + IF_ICMPEQ;
      case IRETURN, FRETURN, ARETURN -> IRETURN;
      case LRETURN, DRETURN -> LRETURN;
      case IADD,
          ISUB,
          IMUL,
          ISHL,
          ISHR,
          IUSHR,
          IAND,
          IOR,
          IXOR,
          LADD,
          LCMP,
          I2L,
          L2I,
          LSUB,
          LMUL,
          LAND,
          LOR,
          LXOR,
          LSHL,
          LSHR,
          LUSHR,
          I2B,
          I2C,
          DADD,
          DSUB,
          DMUL,
          DDIV ->
          opcode;
      case LDC -> constant(body.pool(), instruction);
      case GETSTATIC,
          PUTSTATIC,
          GETFIELD,
          PUTFIELD,
          NEW,
          ANEWARRAY,
          MULTIANEWARRAY,
          CHECKCAST,
          INSTANCEOF,
          NEWARRAY ->
          UNLINKED;
      // A call is resolved from the main loop, so that its callee runs with no slow path beneath
      // it.
      default ->
          Instruction.isInvoke(opcode)
              ? INVOKE
              : Arithmetic.handles(opcode) ? Instruction.of(COMPUTE, opcode) : instruction;
    };
  }

  private static int load(MethodBody body, int pc, int local) {
    int next = body.opcode(pc + 1);
    int second = Instruction.index(body.instruction(pc + 1)) * Frames.SLOT;
    boolean fuses =
        (next == ILOAD || next == ALOAD)
            && (local | second) < 1 << 12
            && body.opcode(pc + 2) != GETFIELD;
    return fuses ? Instruction.of(LOAD_TWO, second << 12 | local) : Instruction.of(ILOAD, local);
  }

  static int ofSingleLoad(MethodBody body, int pc) {
    return Instruction.of(ILOAD, Instruction.index(body.instruction(pc)) * Frames.SLOT);
  }

  private static int constant(ConstantPool pool, int instruction) {
    int index = Instruction.index(instruction);
    return switch (pool.tag(index)) {
      case ConstantPool.INTEGER, ConstantPool.FLOAT ->
          fits(pool.intBits(index)) ? Instruction.of(SIPUSH, pool.intBits(index)) : instruction;
      case ConstantPool.LONG, ConstantPool.DOUBLE ->
          fits(pool.longBits(index))
              ? Instruction.of(PUSH_LONG, (int) pool.longBits(index))
              : instruction;
      default -> UNLINKED;
    };
  }

  private static boolean fits(long value) {
    return value >= -MAX_OPERAND && value <= MAX_OPERAND;
  }

  static int ofAnyField(int opcode) {
    return opcode == GETFIELD || opcode == GETSTATIC ? GET_ANY : PUT_ANY;
  }

  static int ofField(int opcode, VmField field) {
    int any = ofAnyField(opcode);
    boolean reads = any == GET_ANY;
    if (field.isVolatile()) return any;
    if (field.isStatic())
      return reads && field.kind().size() == Frames.SLOT
          ? Instruction.of(GET_STATIC_INT, field.offset())
          : any;
    int quick =
        switch (field.kind()) {
          case BOOLEAN -> reads ? GET_BYTE : PUT_BOOLEAN;
          case BYTE -> reads ? GET_BYTE : UNLINKED;
          case CHAR -> reads ? GET_CHAR : UNLINKED;
          case INT, FLOAT -> reads ? GET_INT : PUT_INT;
          case LONG, DOUBLE -> reads ? GET_LONG : PUT_LONG;
          case REFERENCE -> reads ? GET_INT : PUT_REFERENCE;
          case SHORT, VOID -> UNLINKED;
        };
    return quick == UNLINKED ? any : Instruction.of(quick, field.offset());
  }

  /** Joins a newly linked instruction to the one before it, if there is a form for the pair. */
  static void fuse(int[] quick, int pc) {
    if (pc == 0
        || Instruction.opcode(quick[pc]) != GET_INT
        || Instruction.opcode(quick[pc - 1]) != ILOAD) return;
    quick[pc - 1] = Instruction.of(LOAD_THEN_GET_INT, Instruction.operand(quick[pc - 1]));
  }

  /** Sends a linked instruction back to the slow path. No thread may be in the inner loop. */
  static void unlink(int[] quick, int pc) {
    quick[pc] = SLOW;
    if (pc > 0 && Instruction.opcode(quick[pc - 1]) == LOAD_THEN_GET_INT)
      quick[pc - 1] = Instruction.of(ILOAD, Instruction.operand(quick[pc - 1]));
  }

  /** Gives an instruction its first form, unless another thread has been quicker. */
  static void setFirst(int[] quick, int pc, int instruction) {
    long at = Unsafe.ARRAY_INT_BASE_OFFSET + 4L * Objects.checkIndex(pc, quick.length);
    Raw.UNSAFE.compareAndSetInt(quick, at, UNLINKED, instruction);
  }
}
