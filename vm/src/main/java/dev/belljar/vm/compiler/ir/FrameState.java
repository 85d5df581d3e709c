package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.interpreter.InterpretedCode;
import org.jspecify.annotations.Nullable;

/**
 * The interpreted frame that an activation would have at one instruction, and the frames of the
 * callers that it is inlined into. The values are a node's inputs, the outermost frame's first.
 *
 * @param pc the instruction. In a caller it is the call, whose arguments have left the operand
 *     stack
 * @param top the number of slots in use
 * @param slots the slot of each of this frame's values. All other slots are dead
 */
public record FrameState(
    InterpretedCode code, int pc, int top, int[] slots, Kind[] kinds, @Nullable FrameState caller) {

  /** The index of this frame's first value. */
  public int firstValue() {
    return caller == null ? 0 : caller.firstValue() + caller.slots.length;
  }
}
