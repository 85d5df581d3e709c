package dev.belljar.vm.interpreter;

import static dev.belljar.vm.stack.Frames.SLOT;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Arithmetic;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.memory.Raw;

/** The operand stack, for the instructions that are too rare to spell out in the main loop. */
final class Operands {
  /**
   * For each arithmetic opcode, the bytes of {@code | result (8) | second operand (8) | first (8)
   * |}.
   */
  private static final int[] SHAPES = shapes();

  private Operands() {}

  private static int[] shapes() {
    int[] shapes = new int[DCMPG + 1];
    for (int opcode = IADD; opcode <= DCMPG; opcode++) {
      shapes[opcode] =
          size(Arithmetic.result(opcode)) << 16
              | size(Arithmetic.secondOperand(opcode)) << 8
              | size(Arithmetic.firstOperand(opcode));
    }
    return shapes;
  }

  static int size(Kind kind) {
    return kind.slots() * SLOT;
  }

  static long read(long slot, int size) {
    return size > SLOT ? Raw.getLong(slot) : Raw.getInt(slot);
  }

  /** Returns the new top. */
  static long push(long sp, int size, long value) {
    if (size > SLOT) Raw.putLong(sp, value);
    else Raw.putInt(sp, (int) value);
    return sp + size;
  }

  /** Returns the new top, or zero for a division by zero. */
  static long compute(int opcode, long sp) {
    int shape = SHAPES[opcode];
    int firstSize = shape & 0xff;
    int secondSize = shape >> 8 & 0xff;
    long first = sp - secondSize - firstSize;
    long second = read(sp - secondSize, secondSize);
    if (second == 0 && Arithmetic.divides(opcode)) return 0;
    return push(first, shape >> 16, Arithmetic.apply(opcode, read(first, firstSize), second));
  }

  /** The {@code dup} family and {@code swap}; returns the new top. */
  static long shuffle(int opcode, long sp) {
    int copied = StackEffect.copiedSlots(opcode) * SLOT;
    long bottom = sp - (long) StackEffect.movedSlots(opcode) * SLOT;
    for (long slot = sp - SLOT; slot >= bottom; slot -= SLOT)
      Raw.putInt(slot + copied, Raw.getInt(slot));
    for (int offset = 0; offset < copied; offset += SLOT)
      Raw.putInt(bottom + offset, Raw.getInt(sp + offset));
    return opcode == SWAP ? sp : sp + copied;
  }
}
