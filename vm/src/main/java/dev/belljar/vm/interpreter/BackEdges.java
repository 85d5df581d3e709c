package dev.belljar.vm.interpreter;

import dev.belljar.vm.bytecode.Progress;
import dev.belljar.vm.bytecode.Switch;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.Frames;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** What happens now and then at a back edge: a safepoint, or on-stack replacement (OSR). */
final class BackEdges {
  private BackEdges() {}

  /** The code under which a frame goes on from a loop header. */
  static InterpretedCode codeAt(GuestThread thread, InterpretedCode code, int header) {
    return Divergence.successorOf(thread, Reprofiling.atLoop(code, header));
  }

  /**
   * Polls, and hands the activation over to OSR code if there is any. Takes and returns a stop of
   * the {@link InnerLoop}: at {@code GOTO} the frame goes on, and at {@code LRETURN} it is
   * finished.
   */
  static long attend(GuestThread thread, InterpretedCode code, long fp, long stop) {
    Code entry = pollForEntry(thread, code, fp, InnerLoop.pcOf(stop));
    if (entry == null) return stop;
    code.mark(fp, Frames.HANDED_OVER);
    long resultOrTop = entry.enter(thread, fp + code.frameSize);
    long marker = Raw.getLong(fp + code.frameSize - Frames.MARKER_SIZE);
    return Frames.progress(marker) == Progress.HANDED_OVER
        ? InnerLoop.stopToReturn(fp, InnerLoop.pcOf(stop), resultOrTop)
        : InnerLoop.stop(resultOrTop - fp, Frames.pc(marker), Opcodes.GOTO);
  }

  private static @Nullable Code pollForEntry(
      GuestThread thread, InterpretedCode code, long fp, int header) {
    Code entry = null;
    try (var _ = code.enterVm(thread, fp, header)) {
      thread.poll();
      if (code.listener != null) entry = code.listener.loopIsHot(thread, header);
    }
    // OSR code has no stack check, because an overflow there would pass over the activation's
    // handlers.
    return entry != null && thread.hasStackFor(fp + code.frameSize + Frames.MAX_COMPILED_SIZE)
        ? entry
        : null;
  }

  /** Returns the target of a switch. A switch that jumps back is a safepoint too. */
  static int choose(GuestThread thread, InterpretedCode code, long fp, int pc, int key) {
    Switch cases = code.body.switchAt(pc);
    int target =
        code.body.opcode(pc) == Opcodes.TABLESWITCH
            ? cases.targetInTable(key)
            : cases.targetBySearch(key);
    if (target <= pc && thread.limit == 0) {
      try (var _ = code.enterVm(thread, fp, target)) {
        thread.poll();
      }
    }
    return target;
  }
}
