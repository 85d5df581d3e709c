package dev.belljar.vm.interpreter;

import static dev.belljar.vm.interpreter.Quick.*;
import static dev.belljar.vm.memory.Layout.ARRAY_ELEMENTS;
import static dev.belljar.vm.memory.Layout.ARRAY_LENGTH;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.WriteBarrier;
import dev.belljar.vm.runtime.GuestThread;
import jdk.internal.misc.Unsafe;

/**
 * The main loop. {@code sp} points just past the top operand; slots are four bytes, and a wide
 * value is one 8-byte word across two. Verification is what keeps these accesses inside the frame.
 *
 * <p>The host never compiles a method of over 8,000 bytes, and stops inlining into one at that
 * size. So the loop holds only common cases, and names {@code Unsafe}'s intrinsics directly.
 */
final class Interpreter {
  private static final Unsafe U = Raw.UNSAFE;

  private Interpreter() {}

  /**
   * A case either continues the loop, leaves the switch to jump, or breaks to the slow path with
   * its operands untouched.
   */
  static long execute(GuestThread thread, InterpretedCode code, long fp, int pc, long sp) {
    int[] quick = code.quick;
    while (true) {
      int instruction = quick[pc++];
      int operand = instruction >> 8;
      fast:
      {
        switch (instruction & 0xff) {
          case SIPUSH -> {
            U.putInt(null, sp, operand);
            sp += 4;
            continue;
          }
          case PUSH_LONG -> {
            U.putLong(null, sp, operand);
            sp += 8;
            continue;
          }
          case ILOAD -> {
            U.putInt(null, sp, U.getInt(null, fp + operand));
            sp += 4;
            continue;
          }
          case LLOAD -> {
            U.putLong(null, sp, U.getLong(null, fp + operand));
            sp += 8;
            continue;
          }
          case LOAD_TWO -> {
            U.putInt(null, sp, U.getInt(null, fp + (operand & 0xfff)));
            U.putInt(null, sp + 4, U.getInt(null, fp + (instruction >>> 20)));
            sp += 8;
            pc++;
            continue;
          }
          case ISTORE -> {
            U.putInt(null, fp + operand, U.getInt(null, sp -= 4));
            continue;
          }
          case LSTORE -> {
            U.putLong(null, fp + operand, U.getLong(null, sp -= 8));
            continue;
          }
          case IINC -> {
            long local = fp + 4 * (char) operand;
            U.putInt(null, local, U.getInt(null, local) + (instruction >> 24));
            continue;
          }
          case POP -> {
            sp -= operand;
            continue;
          }
          case DUP -> {
            U.putInt(null, sp, U.getInt(null, sp - 4));
            sp += 4;
            continue;
          }
          case DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2, SWAP -> {
            sp = Operands.shuffle(instruction, sp);
            continue;
          }

          case IADD -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) + U.getInt(null, sp));
            continue;
          }
          case ISUB -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) - U.getInt(null, sp));
            continue;
          }
          case IMUL -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) * U.getInt(null, sp));
            continue;
          }
          case ISHL -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) << U.getInt(null, sp));
            continue;
          }
          case ISHR -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) >> U.getInt(null, sp));
            continue;
          }
          case IUSHR -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) >>> U.getInt(null, sp));
            continue;
          }
          case IAND -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) & U.getInt(null, sp));
            continue;
          }
          case IOR -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) | U.getInt(null, sp));
            continue;
          }
          case IXOR -> {
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, sp - 4) ^ U.getInt(null, sp));
            continue;
          }
          case LADD -> {
            sp -= 8;
            U.putLong(null, sp - 8, U.getLong(null, sp - 8) + U.getLong(null, sp));
            continue;
          }
          case DADD -> {
            sp -= 8;
            U.putDouble(null, sp - 8, U.getDouble(null, sp - 8) + U.getDouble(null, sp));
            continue;
          }
          case DMUL -> {
            sp -= 8;
            U.putDouble(null, sp - 8, U.getDouble(null, sp - 8) * U.getDouble(null, sp));
            continue;
          }
          case LCMP -> {
            sp -= 12;
            U.putInt(null, sp - 4, Long.compare(U.getLong(null, sp - 4), U.getLong(null, sp + 4)));
            continue;
          }
          case I2L -> {
            U.putLong(null, sp - 4, U.getInt(null, sp - 4));
            sp += 4;
            continue;
          }
          case L2I -> {
            sp -= 4;
            U.putInt(null, sp - 4, (int) U.getLong(null, sp - 4));
            continue;
          }
          case COMPUTE -> {
            long next = Operands.compute(operand, sp);
            if (next == 0) break fast;
            sp = next;
            continue;
          }

          case IFEQ -> {
            if (U.getInt(null, sp -= 4) != 0) continue;
          }
          case IFNE -> {
            if (U.getInt(null, sp -= 4) == 0) continue;
          }
          case IFLT -> {
            if (U.getInt(null, sp -= 4) >= 0) continue;
          }
          case IFGE -> {
            if (U.getInt(null, sp -= 4) < 0) continue;
          }
          case IFGT -> {
            if (U.getInt(null, sp -= 4) <= 0) continue;
          }
          case IFLE -> {
            if (U.getInt(null, sp -= 4) > 0) continue;
          }
          case IF_ICMPEQ -> {
            if (U.getInt(null, sp -= 8) != U.getInt(null, sp + 4)) continue;
          }
          case IF_ICMPNE -> {
            if (U.getInt(null, sp -= 8) == U.getInt(null, sp + 4)) continue;
          }
          case IF_ICMPLT -> {
            if (U.getInt(null, sp -= 8) >= U.getInt(null, sp + 4)) continue;
          }
          case IF_ICMPGE -> {
            if (U.getInt(null, sp -= 8) < U.getInt(null, sp + 4)) continue;
          }
          case IF_ICMPGT -> {
            if (U.getInt(null, sp -= 8) <= U.getInt(null, sp + 4)) continue;
          }
          case IF_ICMPLE -> {
            if (U.getInt(null, sp -= 8) > U.getInt(null, sp + 4)) continue;
          }
          case GOTO -> {}
          case TABLESWITCH ->
              operand = code.body.switchAt(pc - 1).targetInTable(U.getInt(null, sp -= 4));
          case LOOKUPSWITCH ->
              operand = code.body.switchAt(pc - 1).targetBySearch(U.getInt(null, sp -= 4));
          case IRETURN -> {
            return U.getInt(null, sp - 4);
          }
          case LRETURN -> {
            return U.getLong(null, sp - 8);
          }
          case RETURN -> {
            return 0;
          }

          case INVOKE -> {
            InvokeSite site = code.sites[pc - 1];
            if (site == null) site = Linking.invoke(thread, code, fp, pc - 1);
            long calleeFp = fp + code.frameSize;
            sp -= site.argumentsSize;
            long result = site.begin(thread, sp, calleeFp).enter(thread, calleeFp);
            U.putLong(null, sp, Raw.BIG_ENDIAN && site.resultSize == 4 ? result << 32 : result);
            sp += site.resultSize;
            continue;
          }

          case LOAD_THEN_GET_INT -> {
            int object = U.getInt(null, fp + (operand & 0xff));
            U.putInt(null, sp, object);
            sp += 4;
            pc++;
            if (object == 0) break fast;
            U.putInt(null, sp - 4, U.getInt(null, thread.pointer(object) + (instruction >>> 16)));
            continue;
          }
          case GET_BYTE, GET_CHAR, GET_INT, GET_LONG, ARRAYLENGTH -> {
            int object = U.getInt(null, sp - 4);
            if (object == 0) break fast;
            long field = thread.pointer(object) + operand;
            switch (instruction & 0xff) {
              case GET_INT -> U.putInt(null, sp - 4, U.getInt(null, field));
              case GET_BYTE -> U.putInt(null, sp - 4, U.getByte(null, field));
              case GET_CHAR -> U.putInt(null, sp - 4, U.getChar(null, field));
              case ARRAYLENGTH -> U.putInt(null, sp - 4, U.getInt(null, field + ARRAY_LENGTH));
              default -> {
                U.putLong(null, sp - 4, U.getLong(null, field));
                sp += 4;
              }
            }
            continue;
          }
          case PUT_BOOLEAN, PUT_INT, PUT_REFERENCE -> {
            int object = U.getInt(null, sp - 8);
            if (object == 0) break fast;
            long field = thread.pointer(object) + operand;
            int value = U.getInt(null, sp - 4);
            switch (instruction & 0xff) {
              case PUT_INT -> U.putInt(null, field, value);
              case PUT_BOOLEAN -> U.putByte(null, field, (byte) (value & 1));
              default -> WriteBarrier.store(field, value, thread.cardBias);
            }
            sp -= 8;
            continue;
          }
          case PUT_LONG -> {
            int object = U.getInt(null, sp - 12);
            if (object == 0) break fast;
            U.putLong(null, thread.pointer(object) + operand, U.getLong(null, sp - 8));
            sp -= 12;
            continue;
          }

          case IALOAD -> {
            long element = element(thread, sp - 8, 2);
            if (element == 0) break fast;
            sp -= 4;
            U.putInt(null, sp - 4, U.getInt(null, element));
            continue;
          }
          case BALOAD -> {
            long element = element(thread, sp - 8, 0);
            if (element == 0) break fast;
            sp -= 4;
            U.putInt(null, sp - 4, U.getByte(null, element));
            continue;
          }
          case IASTORE -> {
            long element = element(thread, sp - 12, 2);
            if (element == 0) break fast;
            U.putInt(null, element, U.getInt(null, sp - 4));
            sp -= 12;
            continue;
          }

          default -> {
            long next = HeapInstructions.tryExecute(thread, code, instruction, pc - 1, sp);
            if (next == 0) break fast;
            sp = next;
            continue;
          }
        }
        if (operand < pc) {
          code.backEdges++;
          if (++code.loopCounts[operand] > code.loopThreshold | thread.limit == 0) {
            Code entry = Loops.attend(thread, code, fp, operand);
            if (entry != null) {
              long result = entry.enter(thread, fp + code.frameSize);
              operand = Loops.resumePoint(code, fp);
              if (operand < 0) return result;
              sp = result;
            }
          }
        }
        pc = operand;
        continue;
      }
      if (instruction == UNLINKED && Linking.quickenPlain(code, pc - 1)) pc--;
      else sp = SlowPath.execute(thread, code, fp, pc - 1, sp);
    }
  }

  /**
   * The pointer to the element that an array and an index on the stack name, or zero if there is
   * none.
   */
  static long element(Mutator thread, long operands, int shift) {
    int array = U.getInt(null, operands);
    long index = Integer.toUnsignedLong(U.getInt(null, operands + 4));
    // The null page stays zero unless Unsafe writes to it, so null has no elements.
    if (index >= U.getInt(null, thread.pointer(array) + ARRAY_LENGTH)) return 0;
    return thread.elementPointer(array, index << shift) + ARRAY_ELEMENTS;
  }
}
