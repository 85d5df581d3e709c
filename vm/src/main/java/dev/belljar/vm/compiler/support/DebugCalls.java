package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.CompiledSite;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.compiler.ir.FrameState;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.Frames;

/** What the compiled code of a debugged isolate calls, and how a debugger reads its frames. */
public final class DebugCalls {
  /** Takes the values of a compiled frame. It must not collect. */
  public interface SlotVisitor {
    /**
     * @param activation counts from the root of the compiled method
     */
    void visit(int activation, int slot, Kind kind, long bits);
  }

  private DebugCalls() {}

  public static int epoch(ThreadContext thread) {
    return thread.debugEpoch;
  }

  public static boolean wantsThrow(
      ThreadContext context, long top, long marker, @Ref int throwable) {
    GuestThread thread = (GuestThread) context;
    Raw.putLong(top - Frames.MARKER_SIZE, marker);
    try (var _ = thread.enterVm(top)) {
      return throwable != 0 && thread.debugger != null && thread.debugger.wantsThrow(throwable);
    }
  }

  public static boolean hasSeen(ThreadContext context, @Ref int throwable) {
    GuestThread thread = (GuestThread) context;
    return thread.debugger == null || thread.debugger.hasSeen(throwable);
  }

  /**
   * Reads the compiled frame of a stopped thread, and allocates the objects that it has done
   * without.
   */
  public static void read(
      GuestThread current, long top, CompiledSite.Values values, SlotVisitor visitor) {
    DeoptTable.Entry entry = (DeoptTable.Entry) values;
    RecoveredValues recovered = new RecoveredValues(current, top, entry);
    recovered.allocateVirtuals();
    int activation = 0;
    for (FrameState each = entry.deopt().state(); each != null; each = each.caller()) activation++;
    for (FrameState each = entry.deopt().state(); each != null; each = each.caller()) {
      activation--;
      for (int i = 0; i < each.slots().length; i++) {
        int value = each.firstValue() + i;
        if (entry.kinds()[value] != Kind.VOID)
          visitor.visit(activation, each.slots()[i], each.kinds()[i], recovered.get(value));
      }
    }
  }
}
