package dev.belljar.vm.linker;

import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.TargetCache;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Finds the method that a resolved call runs, for the interpreter and compiled code alike. These
 * methods may throw, but they collect only where they say so.
 */
public final class Callees {
  private Callees() {}

  public static VmMethod virtual(GuestThread thread, @Ref int receiver, CallTarget.Virtual target) {
    VmClass type = thread.classOf(receiver);
    checkReceiver(thread, type, target.requiredInterface());
    return Calls.select(thread, type, target.method());
  }

  public static void checkReceiver(
      GuestThread thread, VmClass receiver, @Nullable VmClass requiredInterface) {
    if (requiredInterface != null && !receiver.isSubtypeOf(requiredInterface))
      throw thread.raise(Dispatch.notImplemented(receiver, requiredInterface));
  }

  /**
   * The address of a site's invoker, which the appendix follows. It links the site if need be, and
   * so may collect.
   */
  public static long linkedSite(
      GuestThread thread, VmMethod caller, int pc, CallTarget.Linked target) {
    long site = Layout.address(Mirrors.of(thread, caller.source())) + target.mirrorOffset();
    if (thread.memory.getIntVolatile(site) != 0) return site;
    // Shared code may expect the slots to be filled where this isolate would have spun a class.
    if (caller.body().opcode(pc) == Opcodes.INVOKEDYNAMIC)
      CallSites.runBootstrapMethod(thread, caller, pc);
    else Resolver.resolveCall(thread, caller, pc);
    return Layout.address(Mirrors.of(thread, caller.source())) + target.mirrorOffset();
  }

  /** The entry of a method handle's lambda form. */
  public static VmMethod basic(GuestThread thread, @Ref int handle, int argumentSlots) {
    int form = Raw.getInt(thread.pointer(handle) + thread.known().handleForm);
    return exact(
        thread, Raw.getInt(thread.pointer(form) + thread.known().formEntry), argumentSlots);
  }

  /**
   * The method of a {@code MemberName}. A forged one could otherwise read slots that nobody has
   * written.
   */
  public static VmMethod exact(GuestThread thread, @Ref int member, int argumentSlots) {
    long id = Raw.getLong(thread.pointer(member) + thread.known().memberTarget);
    VmMethod method = thread.targets.get(id, TargetCache.keyOfMethod(id, argumentSlots));
    return method != null ? method : withId(thread, id, argumentSlots);
  }

  /** The slow path of {@link #exact}, which fills the thread's cache. */
  public static VmMethod withId(GuestThread thread, long id, int argumentSlots) {
    VmMethod method = thread.classes.method(id);
    if (method.signature().slots() != argumentSlots)
      throw new CorruptGuestError("a method handle calls " + method + " with the wrong arguments");
    thread.targets.put(TargetCache.keyOfMethod(id, argumentSlots), method);
    return method;
  }

  /**
   * The method of a {@code MemberName} that the receiver selects. The JDK's interpreter of lambda
   * forms calls {@code invokeBasic} this way, and there a handle selects its form.
   */
  public static VmMethod selected(
      GuestThread thread, @Ref int receiver, @Ref int member, int argumentSlots) {
    if (receiver == 0) throw thread.raise(Exceptions.NULL_POINTER, null);
    if (Raw.getLong(thread.pointer(member) + thread.known().memberTarget)
        == thread.known().invokeBasic) return basic(thread, receiver, argumentSlots);
    return Calls.select(thread, thread.classOf(receiver), exact(thread, member, argumentSlots));
  }
}
