package dev.belljar.vm.interpreter;

import static dev.belljar.vm.interpreter.Quick.*;
import static dev.belljar.vm.memory.Layout.ARRAY_ELEMENTS;
import static dev.belljar.vm.memory.Layout.ARRAY_LENGTH;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.profile.MethodProfile;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/**
 * The dispatch loop, which runs instructions until one needs more than loads and stores. Slots are
 * four bytes, and a wide value is one word across two. Verification keeps these accesses inside the
 * frame.
 *
 * <p>The loop is shaped for the host's optimiser. That keeps the loop's state in registers only if
 * the loop calls nothing, and it computes before the switch whatever two cases have in common. So
 * {@code Unsafe}'s intrinsics are named directly, the stack pointer moves by a table, and each case
 * reads its own operand.
 */
final class InnerLoop {
  private static final Unsafe U = Raw.UNSAFE;

  /**
   * The offset of an {@code int[]}'s first element, and that of the opcode within an instruction.
   */
  private static final long FIRST = Unsafe.ARRAY_INT_BASE_OFFSET;

  private static final int OPCODE = Raw.BIG_ENDIAN ? 3 : 0;

  /** For each quick opcode, the bytes by which the operand stack grows. */
  private static final byte[] GROWTH = new byte[256];

  static {
    grow(8, PUSH_LONG, LLOAD, LOAD_TWO, DUP2);
    grow(4, SIPUSH, ILOAD, DUP, DUP_X1, I2L, LOAD_THEN_GET_INT, GET_LONG, GET_STATIC_INT);
    grow(
        -4, ISTORE, POP, IADD, ISUB, IMUL, ISHL, ISHR, IUSHR, IAND, IOR, IXOR, LSHL, LSHR, LUSHR,
        L2I, IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE, IALOAD, BALOAD, CALOAD);
    grow(
        -8,
        LSTORE,
        POP2,
        LADD,
        LSUB,
        LMUL,
        LAND,
        LOR,
        LXOR,
        DADD,
        DSUB,
        DMUL,
        DDIV,
        IF_ICMPEQ,
        IF_ICMPNE,
        IF_ICMPLT,
        IF_ICMPGE,
        IF_ICMPGT,
        IF_ICMPLE,
        PUT_BOOLEAN,
        PUT_INT,
        PUT_REFERENCE);
    grow(-12, LCMP, PUT_LONG, IASTORE, BASTORE, CASTORE);
    grow(-16, LASTORE);
  }

  private InnerLoop() {}

  private static void grow(int bytes, int... opcodes) {
    for (int opcode : opcodes) GROWTH[opcode] = (byte) bytes;
  }

  // What run returns: | stack offset (32) | pc (24) | opcode (8) |
  static long stop(long stackOffset, int pc, int opcode) {
    return stackOffset << 32 | (long) pc << 8 | opcode;
  }

  /** Ends a frame with a result of any kind. */
  static long stopToReturn(long fp, int pc, long result) {
    Raw.putLong(fp, result);
    return stop(Long.BYTES, pc, LRETURN);
  }

  static int pcOf(long stop) {
    return (int) stop >>> 8;
  }

  /** The top of the operand stack, from the frame pointer. */
  static long stackOffsetOf(long stop) {
    return stop >>> 32;
  }

  /**
   * The opcode that the loop could not run. It is {@code GOTO} at a loop header that is hot or has
   * a safepoint pending.
   */
  static int opcodeOf(long stop) {
    return (int) stop & 0xff;
  }

  /**
   * Each case either goes on to the next instruction, leaves the switch to jump, or stops the loop
   * with its operands untouched.
   */
  static long run(
      GuestThread thread, InterpretedCode code, int[] quick, long fp, int pc, long next) {
    // The host must know that this is not null, or each Unsafe access would allow for a raw
    // address too.
    Objects.requireNonNull(quick);
    // The frame pointer is kept shifted, as operands are. If operands were added to fp itself,
    // the host would keep a copy of fp for each case.
    long frame = fp << 8;
    long at = FIRST + 4L * pc;
    long sp;
    int opcode;
    stop:
    for (; ; at += 4) {
      opcode = U.getByte(quick, at + OPCODE) & 0xff;
      sp = next;
      next += GROWTH[opcode];
      switch (opcode) {
        case SIPUSH -> {
          U.putInt(null, sp, U.getInt(quick, at) >> 8);
          continue;
        }
        case PUSH_LONG -> {
          U.putLong(null, sp, U.getInt(quick, at) >> 8);
          continue;
        }
        case ILOAD -> {
          U.putInt(null, sp, U.getInt(null, (frame + U.getInt(quick, at)) >> 8));
          continue;
        }
        case LLOAD -> {
          U.putLong(null, sp, U.getLong(null, (frame + U.getInt(quick, at)) >> 8));
          continue;
        }
        case LOAD_TWO -> {
          int instruction = U.getInt(quick, at);
          U.putInt(null, sp, U.getInt(null, (frame + (instruction & 0xfffff)) >> 8));
          U.putInt(null, sp + 4, U.getInt(null, (frame + (instruction >>> 12)) >> 8));
          at += 4;
          continue;
        }
        case ISTORE -> {
          U.putInt(null, (frame + U.getInt(quick, at)) >> 8, U.getInt(null, next));
          continue;
        }
        case LSTORE -> {
          U.putLong(null, (frame + U.getInt(quick, at)) >> 8, U.getLong(null, next));
          continue;
        }
        case IINC -> {
          int instruction = U.getInt(quick, at);
          long local = (frame + ((instruction & 0xffff00) << 2)) >> 8;
          U.putInt(null, local, U.getInt(null, local) + (instruction >> 24));
          continue;
        }
        case POP, POP2 -> {
          continue;
        }
        case DUP -> {
          U.putInt(null, sp, U.getInt(null, sp - 4));
          continue;
        }
        case DUP2 -> {
          U.putInt(null, sp, U.getInt(null, sp - 8));
          U.putInt(null, sp + 4, U.getInt(null, sp - 4));
          continue;
        }
        case DUP_X1 -> {
          int top = U.getInt(null, sp - 4);
          U.putInt(null, sp, top);
          U.putInt(null, sp - 4, U.getInt(null, sp - 8));
          U.putInt(null, sp - 8, top);
          continue;
        }

        case IADD -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) + U.getInt(null, next));
          continue;
        }
        case ISUB -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) - U.getInt(null, next));
          continue;
        }
        case IMUL -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) * U.getInt(null, next));
          continue;
        }
        case ISHL -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) << U.getInt(null, next));
          continue;
        }
        case ISHR -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) >> U.getInt(null, next));
          continue;
        }
        case IUSHR -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) >>> U.getInt(null, next));
          continue;
        }
        case IAND -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) & U.getInt(null, next));
          continue;
        }
        case IOR -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) | U.getInt(null, next));
          continue;
        }
        case IXOR -> {
          U.putInt(null, sp - 8, U.getInt(null, sp - 8) ^ U.getInt(null, next));
          continue;
        }
        case LADD -> {
          U.putLong(null, sp - 16, U.getLong(null, sp - 16) + U.getLong(null, next));
          continue;
        }
        case LSUB -> {
          U.putLong(null, sp - 16, U.getLong(null, sp - 16) - U.getLong(null, next));
          continue;
        }
        case LMUL -> {
          U.putLong(null, sp - 16, U.getLong(null, sp - 16) * U.getLong(null, next));
          continue;
        }
        case LAND -> {
          U.putLong(null, sp - 16, U.getLong(null, sp - 16) & U.getLong(null, next));
          continue;
        }
        case LOR -> {
          U.putLong(null, sp - 16, U.getLong(null, sp - 16) | U.getLong(null, next));
          continue;
        }
        case LXOR -> {
          U.putLong(null, sp - 16, U.getLong(null, sp - 16) ^ U.getLong(null, next));
          continue;
        }
        case LSHL -> {
          U.putLong(null, sp - 12, U.getLong(null, sp - 12) << U.getInt(null, next));
          continue;
        }
        case LSHR -> {
          U.putLong(null, sp - 12, U.getLong(null, sp - 12) >> U.getInt(null, next));
          continue;
        }
        case LUSHR -> {
          U.putLong(null, sp - 12, U.getLong(null, sp - 12) >>> U.getInt(null, next));
          continue;
        }
        case DADD -> {
          U.putDouble(null, sp - 16, U.getDouble(null, sp - 16) + U.getDouble(null, next));
          continue;
        }
        case DSUB -> {
          U.putDouble(null, sp - 16, U.getDouble(null, sp - 16) - U.getDouble(null, next));
          continue;
        }
        case DMUL -> {
          U.putDouble(null, sp - 16, U.getDouble(null, sp - 16) * U.getDouble(null, next));
          continue;
        }
        case DDIV -> {
          U.putDouble(null, sp - 16, U.getDouble(null, sp - 16) / U.getDouble(null, next));
          continue;
        }
        case LCMP -> {
          long left = U.getLong(null, sp - 16);
          long right = U.getLong(null, sp - 8);
          U.putInt(null, sp - 16, left < right ? -1 : left == right ? 0 : 1);
          continue;
        }
        case I2B -> {
          U.putInt(null, sp - 4, (byte) U.getInt(null, sp - 4));
          continue;
        }
        case I2C -> {
          U.putInt(null, sp - 4, (char) U.getInt(null, sp - 4));
          continue;
        }
        case I2L -> {
          U.putLong(null, sp - 4, U.getInt(null, sp - 4));
          continue;
        }
        case L2I -> {
          U.putInt(null, sp - 8, (int) U.getLong(null, sp - 8));
          continue;
        }

        case IFEQ -> {
          if (U.getInt(null, next) != 0) continue;
        }
        case IFNE -> {
          if (U.getInt(null, next) == 0) continue;
        }
        case IFLT -> {
          if (U.getInt(null, next) >= 0) continue;
        }
        case IFGE -> {
          if (U.getInt(null, next) < 0) continue;
        }
        case IFGT -> {
          if (U.getInt(null, next) <= 0) continue;
        }
        case IFLE -> {
          if (U.getInt(null, next) > 0) continue;
        }
        case IF_ICMPEQ -> {
          if (U.getInt(null, next) != U.getInt(null, sp - 4)) continue;
        }
        case IF_ICMPNE -> {
          if (U.getInt(null, next) == U.getInt(null, sp - 4)) continue;
        }
        case IF_ICMPLT -> {
          if (U.getInt(null, next) >= U.getInt(null, sp - 4)) continue;
        }
        case IF_ICMPGE -> {
          if (U.getInt(null, next) < U.getInt(null, sp - 4)) continue;
        }
        case IF_ICMPGT -> {
          if (U.getInt(null, next) <= U.getInt(null, sp - 4)) continue;
        }
        case IF_ICMPLE -> {
          if (U.getInt(null, next) > U.getInt(null, sp - 4)) continue;
        }
        case GOTO -> {}

        case LOAD_THEN_GET_INT -> {
          int object = U.getInt(null, (frame + U.getInt(quick, at)) >> 8);
          // The offset is zero if this thread has yet to see the second instruction linked.
          int offset = U.getInt(quick, at + 4) >> 8;
          if (object == 0 || offset == 0) {
            U.putInt(null, sp, object); // The second instruction then runs or fails by itself.
          } else {
            U.putInt(
                null, sp, U.getInt(null, thread.base + ((object & thread.wordMask) << 3) + offset));
            at += 4;
          }
          continue;
        }
        case GET_BYTE, GET_CHAR, GET_INT, GET_LONG, CHECKCAST -> {
          int operand = U.getInt(quick, at) >> 8;
          int object = U.getInt(null, sp - 4);
          if (object == 0) break stop;
          long pointer = thread.base + ((object & thread.wordMask) << 3);
          if (opcode == GET_INT) U.putInt(null, sp - 4, U.getInt(null, pointer + operand));
          else if (opcode == GET_LONG) U.putLong(null, sp - 4, U.getLong(null, pointer + operand));
          else if (opcode == GET_BYTE) U.putInt(null, sp - 4, U.getByte(null, pointer + operand));
          else if (opcode == GET_CHAR) U.putInt(null, sp - 4, U.getChar(null, pointer + operand));
          else if (U.getInt(null, pointer) != U.getInt(code.cached, at)
              || U.getInt(code.cached, at) <= 0) break stop;
          continue;
        }
        case PUT_BOOLEAN, PUT_INT, PUT_LONG, PUT_REFERENCE -> {
          int object = U.getInt(null, next);
          if (object == 0) break stop;
          long field = thread.base + ((object & thread.wordMask) << 3) + (U.getInt(quick, at) >> 8);
          if (opcode == PUT_INT) U.putInt(null, field, U.getInt(null, sp - 4));
          else if (opcode == PUT_REFERENCE) Barrier.store(thread, field, U.getInt(null, sp - 4));
          else if (opcode == PUT_LONG) U.putLong(null, field, U.getLong(null, sp - 8));
          else U.putByte(null, field, (byte) (U.getInt(null, sp - 4) & 1));
          continue;
        }
        case GET_STATIC_INT -> {
          int mirror = U.getIntVolatile(null, thread.base + U.getInt(code.cached, at));
          if (mirror == 0) break stop;
          U.putInt(
              null,
              sp,
              U.getInt(
                  null,
                  thread.base + ((mirror & thread.wordMask) << 3) + (U.getInt(quick, at) >> 8)));
          continue;
        }

        // The operand is the shift for the element's size. Null reads as an empty array.
        case IALOAD, LALOAD, BALOAD, CALOAD -> {
          int operand = U.getInt(quick, at) >> 8;
          long array = (long) U.getInt(null, sp - 8) << 3 & thread.addressMask;
          long index = U.getInt(null, sp - 4) & 0xffffffffL;
          if (index >= U.getInt(null, thread.base + array + ARRAY_LENGTH)) break stop;
          long element =
              thread.base + (array + (index << operand) & thread.addressMask) + ARRAY_ELEMENTS;
          if (operand == 2) U.putInt(null, sp - 8, U.getInt(null, element));
          else if (operand == 0) U.putInt(null, sp - 8, U.getByte(null, element));
          else if (operand == 1) U.putInt(null, sp - 8, U.getChar(null, element));
          else U.putLong(null, sp - 8, U.getLong(null, element));
          continue;
        }
        case IASTORE, LASTORE, BASTORE, CASTORE -> {
          int operand = U.getInt(quick, at) >> 8;
          long array = (long) U.getInt(null, next) << 3 & thread.addressMask;
          long index = U.getInt(null, next + 4) & 0xffffffffL;
          if (index >= U.getInt(null, thread.base + array + ARRAY_LENGTH)) break stop;
          long element =
              thread.base + (array + (index << operand) & thread.addressMask) + ARRAY_ELEMENTS;
          int value = U.getInt(null, sp - 4);
          if (operand == 2) U.putInt(null, element, value);
          else if (operand == 1) U.putChar(null, element, (char) value);
          else if (operand == 3) U.putLong(null, element, U.getLong(null, sp - 8));
          else
            U.putByte(
                null,
                element,
                (byte)
                    (U.getInt(null, thread.base + array) == thread.booleanArrayId
                        ? value & 1
                        : value));
          continue;
        }
        case Metering.SPEND -> {
          thread.fuel -= U.getInt(quick, at) >> 8;
          continue;
        }
        case Metering.CHECKPOINT -> {
          if (thread.fuel <= 0) break stop;
          thread.fuel -= U.getInt(quick, at) >> 8;
          continue;
        }
        default -> {
          break stop;
        }
      }
      int target = U.getInt(quick, at) >> 8;
      if (FIRST + 4L * target <= at) {
        MethodProfile profile = code.profile;
        profile.backEdges++;
        if ((++profile.loopCounts[target] & code.loopPeriodMask) == 0 | thread.limit == 0)
          return ((next << 8) - frame) << 24 | (long) target << 8 | GOTO;
      }
      at = FIRST - 4 + 4L * target;
    }
    return ((sp << 8) - frame) << 24 | (at - FIRST) / 4 << 8 | opcode;
  }
}
