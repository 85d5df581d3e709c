package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.CompiledSite;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The deoptimisation points of one compiled method, by number.
 *
 * @param marker the marker for the compiled frame, which stays on the stack but holds nothing more
 * @param isOsr whether the outermost activation has an interpreted frame to go back to
 * @param onDeopt told each time, so that code which deoptimises often can be replaced
 */
public record DeoptTable(
    List<Entry> entries,
    long marker,
    int frameSize,
    boolean isOsr,
    BiConsumer<GuestThread, DeoptPoint> onDeopt) {
  /** A deoptimisation point, and where each of its values is. */
  public record Entry(DeoptPoint deopt, DeoptValue[] sources, Kind[] kinds)
      implements CompiledSite.Values {}
}
