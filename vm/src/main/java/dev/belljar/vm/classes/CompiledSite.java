package dev.belljar.vm.classes;

import org.jspecify.annotations.Nullable;

/**
 * A point at which compiled code can be stopped, and what its frame holds there.
 *
 * @param position null if the frame only keeps references, and stands for no activation
 * @param referenceSlots the 4-byte slots, counted from the frame pointer, that hold live references
 * @param values null unless this is a call in a debugged isolate
 */
public record CompiledSite(
    @Nullable Position position, int frameSize, int[] referenceSlots, @Nullable Values values) {
  /** The compiler's account of where all values of the frame's activations are. */
  public interface Values {}
}
