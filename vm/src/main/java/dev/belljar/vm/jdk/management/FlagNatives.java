package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.util.List;

/**
 * Shows each {@link VmFlag} to libraries that size objects or buffers by them. None is writable.
 */
@NativesOf(FlagNatives.FLAG)
final class FlagNatives {
  static final String FLAG = "com/sun/management/internal/Flag";
  private static final String ORIGIN = "com/sun/management/VMOption$Origin";

  private FlagNatives() {}

  /** The JDK's C code looks up the origins here. */
  @Native
  static void initialize(GuestThread thread) {
    Initialization.ensure(thread, thread.jdkClass(ORIGIN));
  }

  @Native
  static int getInternalFlagCount(GuestThread thread) {
    return VmFlag.allOf(thread.isolate()).size();
  }

  @Native
  static String[] getAllFlagNames(GuestThread thread) {
    return VmFlag.allOf(thread.isolate()).stream().map(VmFlag::name).toArray(String[]::new);
  }

  /**
   * Fills in the flags with these names, or all if there are no names, and returns how many exist.
   */
  @Native
  static int getFlags(GuestThread thread, Handle names, Handle results, int count) {
    List<VmFlag> all = VmFlag.allOf(thread.isolate());
    int found = 0;
    for (int i = 0; i < Math.min(count, all.size()); i++) {
      String name = names.isNull() ? all.get(i).name() : names.objectElement(i).string();
      for (VmFlag flag : all)
        if (flag.name().equals(name)) results.setElement(found++, toGuest(thread, flag));
    }
    return found;
  }

  private static Handle toGuest(GuestThread thread, VmFlag flag) {
    Handle origin =
        thread.handle(
            (int) Mirrors.getStatic(thread, ORIGIN, flag.isGiven() ? "VM_CREATION" : "DEFAULT"));
    Handle box =
        thread.handle(
            switch (flag.value()) {
              case Boolean on -> Boxes.box(thread, Kind.BOOLEAN, on ? 1 : 0);
              case Number number -> Boxes.box(thread, Kind.LONG, number.longValue());
              default -> Strings.create(thread, flag.value().toString());
            });
    return Calls.construct(
        thread,
        FLAG,
        "(Ljava/lang/String;Ljava/lang/Object;ZZL" + ORIGIN + ";)V",
        flag.name(),
        box,
        false,
        false,
        origin);
  }
}
