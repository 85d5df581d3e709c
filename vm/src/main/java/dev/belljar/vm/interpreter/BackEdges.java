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

  /** Polls, and returns the OSR code to hand the activation over to, if there is any. */
  static @Nullable Code attend(GuestThread thread, InterpretedCode code, long fp, int header) {
    Code entry = null;
    try (var _ = code.enterVm(thread, fp, header)) {
      thread.poll();
      if (code.listener != null) entry = code.listener.loopIsHot(thread, header);
    }
    // OSR code has no stack check, because an overflow there would pass over the activation's
    // handlers.
    if (entry == null || !thread.hasStackFor(fp + code.frameSize + Frames.MAX_COMPILED_SIZE))
      return null;
    code.mark(fp, Frames.HANDED_OVER);
    return entry;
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

  /** The pc at which OSR code has deoptimised, or -1 if it finished the activation. */
  static int resumePoint(InterpretedCode code, long fp) {
    long marker = Raw.getLong(fp + code.frameSize - Frames.MARKER_SIZE);
    return Frames.progress(marker) == Progress.HANDED_OVER ? -1 : Frames.pc(marker);
  }
}
