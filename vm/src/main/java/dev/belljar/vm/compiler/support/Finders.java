package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.linker.Callees;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;

/** The finders of {@link Callee.Found}. The frame's marker is in place when they are called. */
public final class Finders {
  private Finders() {}

  public static Code virtual(ThreadContext thread, long top, @Ref int receiver, VmMethod resolved) {
    VmClass type = thread.classOf(receiver);
    VmMethod selected = Dispatch.cached(type, resolved);
    return selected != null ? selected.code : select(thread, top, type, resolved);
  }

  private static Code select(ThreadContext context, long top, VmClass type, VmMethod resolved) {
    GuestThread thread = (GuestThread) context;
    try (var _ = thread.enterVm(top)) {
      return Calls.select(thread, type, resolved).code;
    }
  }

  public static Code basic(ThreadContext thread, long top, @Ref int handle, Signature arguments) {
    return Callees.basic((GuestThread) thread, handle, arguments.slots()).code;
  }

  public static Code exact(ThreadContext thread, long top, @Ref int member, Integer argumentSlots) {
    return Callees.exact((GuestThread) thread, member, argumentSlots).code;
  }

  public static Code selected(
      ThreadContext context, long top, @Ref int receiver, @Ref int member, Integer argumentSlots) {
    GuestThread thread = (GuestThread) context;
    try (var _ = thread.enterVm(top)) {
      return Callees.selected(thread, receiver, member, argumentSlots).code;
    }
  }
}
