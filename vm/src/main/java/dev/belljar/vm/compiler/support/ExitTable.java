package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.Source;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The exits of one compiled method, by number.
 *
 * @param marker for the compiled frame, which stays on the stack but holds nothing more
 * @param isLoopEntry whether the outermost activation has an interpreted frame to go back to
 * @param onExit told each time, so that code which exits often can be replaced
 */
public record ExitTable(
    List<Entry> entries,
    long marker,
    int frameSize,
    boolean isLoopEntry,
    BiConsumer<GuestThread, Exit> onExit) {
  /** An exit, and where each of its values is. */
  public record Entry(Exit exit, Source[] sources, Kind[] kinds) {}
}
