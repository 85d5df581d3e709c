package dev.belljar.vm.linker;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import org.objectweb.asm.Opcodes;

/** Has the JDK's code link {@code invokedynamic} instructions and signature-polymorphic calls. */
final class CallSites {
  private CallSites() {}

  static CallTarget linkDynamic(GuestThread thread, VmMethod from, int pc) {
    VmClass caller = from.source();
    int offset = slotsOf(from, pc);
    int index = from.body().poolIndex(pc);
    CallTarget shortcut = SpunCallSites.shared(caller, index, offset);
    if (shortcut != null) return shortcut;
    if (isLinked(thread, caller, offset)) return new CallTarget.Linked(offset);
    try (var _ = thread.scope()) {
      shortcut =
          Links.getPrivate(thread, caller, -offset) instanceof CallTarget known
              ? known
              : SpunCallSites.link(thread, caller, index, offset, /* isEarly= */ false);
    } catch (GuestException e) {
      Links.putFailure(thread, caller, -offset);
      throw e;
    }
    return shortcut != null ? shortcut : runBootstrapMethod(thread, from, pc);
  }

  /** Fills the site's slots in this isolate's mirror. */
  static CallTarget runBootstrapMethod(GuestThread thread, VmMethod from, int pc) {
    VmClass caller = from.source();
    int offset = slotsOf(from, pc);
    int index = from.body().poolIndex(pc);
    try (var _ = thread.scope()) {
      Links.getPrivate(thread, caller, -offset); // An earlier failure is thrown again.
      Bootstrap bootstrap = Bootstrap.resolve(thread, caller, index);
      Handle appendix = thread.handle(Allocation.array(thread, Kind.REFERENCE, 1));
      long invoker =
          Calls.jdkStatic(
              thread,
              Constants.NATIVES,
              "linkCallSite",
              "("
                  + "Ljava/lang/Object;".repeat(5)
                  + "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
              caller.subject(),
              bootstrap.method(),
              bootstrap.name(),
              bootstrap.type(),
              bootstrap.arguments(),
              appendix);
      return publish(thread, caller, offset, thread.handle((int) invoker), appendix);
    } catch (GuestException e) {
      Links.putFailure(thread, caller, -offset);
      throw e;
    }
  }

  static void linkEarly(GuestThread thread, VmMethod from) {
    if (from.info().code() == null) return;
    VmClass caller = from.source();
    MethodBody body = from.body();
    for (int pc = 0; pc < body.length(); pc++) {
      if (body.opcode(pc) != Opcodes.INVOKEDYNAMIC) continue;
      int index = body.poolIndex(pc);
      int offset = slotsOf(from, pc);
      if (SpunCallSites.shared(caller, index, offset) != null
          || isLinked(thread, caller, offset)
          || thread.isolate().loaders().links().get(caller, -offset) != null) continue;
      try (var _ = thread.scope()) {
        // A record's toString has a concatenation of its own.
        if (SpunCallSites.link(thread, caller, index, offset, /* isEarly= */ true)
            instanceof CallTarget.Direct spun) linkEarly(thread, spun.method());
      }
    }
  }

  private static int slotsOf(VmMethod from, int pc) {
    return from.source()
        .layout()
        .callSiteOffset(from.index(), Instruction.index(from.body().instruction(pc)));
  }

  static CallTarget linkPolymorphic(
      GuestThread thread, VmClass caller, int index, VmMethod method) {
    return switch (method.name()) {
      case "invokeBasic" -> CallTarget.Intrinsic.INVOKE_BASIC;
      case "linkToStatic", "linkToSpecial" -> CallTarget.Intrinsic.LINK_TO_EXACT;
      case "linkToVirtual", "linkToInterface" -> CallTarget.Intrinsic.LINK_TO_SELECTED;
      case "linkToNative" ->
          throw thread.raise("java/lang/UnsatisfiedLinkError", "Belljar does not call native code");
      default -> linkInvoker(thread, caller, index, method);
    };
  }

  private static CallTarget linkInvoker(
      GuestThread thread, VmClass caller, int index, VmMethod method) {
    int offset = caller.layout().constantOffset(index);
    if (isLinked(thread, caller, offset)) return new CallTarget.Linked(offset);
    try (var _ = thread.scope()) {
      Handle type = Constants.methodType(thread, caller, caller.pool().memberDescriptor(index));
      Handle appendix = thread.handle(Allocation.array(thread, Kind.REFERENCE, 1));
      long invoker =
          Calls.jdkStatic(
              thread,
              Constants.NATIVES,
              "linkMethod",
              "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
              caller.subject(),
              Opcodes.H_INVOKEVIRTUAL,
              method.holder(),
              thread.handle(Strings.intern(thread, method.name())),
              type,
              appendix);
      return publish(thread, caller, offset, thread.handle((int) invoker), appendix);
    }
  }

  private static boolean isLinked(GuestThread thread, VmClass caller, int offset) {
    return thread.memory.getIntVolatile(Layout.address(Mirrors.of(thread, caller)) + offset) != 0;
  }

  /**
   * The first linker wins. The invoker is stored last, since a reader that sees it goes on to the
   * appendix.
   */
  private static CallTarget publish(
      GuestThread thread, VmClass caller, int offset, Handle invoker, Handle appendixBox) {
    Initialization.ensure(thread, thread.classes.method(invoker.getLong("vmtarget")).holder());
    long slot = Layout.address(Mirrors.of(thread, caller)) + offset;
    synchronized (thread.isolate().loaders().links()) {
      if (thread.memory.getInt(slot) == 0) {
        Constants.publish(thread, slot + Layout.REFERENCE_SIZE, appendixBox.objectElement(0));
        Constants.publish(thread, slot, invoker);
      }
    }
    return new CallTarget.Linked(offset);
  }
}
