package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.TargetCache;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.linker.Callees;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;

/** The lookups of {@link Callee.LookedUp}. The frame's marker is in place when they are called. */
public final class CallLookup {
  private CallLookup() {}

  /**
   * What a virtual call has resolved to. It is a record, because the host folds the fields of a
   * constant record.
   */
  public record Selector(VmMethod resolved, long id) {
    public Selector(VmMethod resolved) {
      this(resolved, resolved.id());
    }
  }

  public static Code virtual(ThreadContext thread, long top, int classId, Selector selector) {
    VmMethod selected =
        thread.targets.get(selector.id(), TargetCache.keyOfSelection(selector.id(), classId));
    return (selected != null ? selected : select(thread, top, classId, selector)).code;
  }

  private static VmMethod select(ThreadContext context, long top, int classId, Selector selector) {
    GuestThread thread = (GuestThread) context;
    try (var _ = thread.enterVm(top)) {
      VmMethod selected = Calls.select(thread, thread.classes.get(classId), selector.resolved());
      thread.targets.put(TargetCache.keyOfSelection(selector.id(), classId), selected);
      return selected;
    }
  }

  /** The slots of arguments that a call of a method handle passes. */
  public record Arity(int slots) {}

  public static Code exact(ThreadContext thread, long top, long methodId, Arity arity) {
    VmMethod known = thread.targets.get(methodId, TargetCache.keyOfMethod(methodId, arity.slots()));
    return (known != null ? known : Callees.withId((GuestThread) thread, methodId, arity.slots()))
        .code;
  }

  public static Code selected(
      ThreadContext context, long top, @Ref int receiver, @Ref int member, Arity arity) {
    GuestThread thread = (GuestThread) context;
    try (var _ = thread.enterVm(top)) {
      return Callees.selected(thread, receiver, member, arity.slots()).code;
    }
  }
}
