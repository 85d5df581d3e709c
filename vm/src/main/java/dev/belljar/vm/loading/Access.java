package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Whereabouts;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Monitors;

/** Decides which classes a class may name (JVMS 5.4.4). */
public final class Access {
  public static final String ILLEGAL_ACCESS = "java/lang/IllegalAccessError";

  private Access() {}

  public static boolean canAccess(GuestThread thread, VmClass from, VmClass target) {
    VmClass type = target.elementType();
    if (ClassLoading.isTrusted(from) || type.isPrimitive() || from.isInSameRuntimePackage(type))
      return true;
    Modules modules = thread.isolate().modules();
    return type.isPublic() && modules.reads(from, type) && modules.isExported(type, from);
  }

  public static void check(GuestThread thread, VmClass from, VmClass target) {
    if (canAccess(thread, from, target)) return;
    VmClass type = target.elementType();
    throw thread.raise(
        ILLEGAL_ACCESS,
        type.isPublic()
            ? moduleObstacle(thread, from, type)
            : "failed to access class "
                + type
                + " from class "
                + from
                + " ("
                + Whereabouts.ofBoth(thread, type, from)
                + ")");
  }

  /** Why a public class is out of reach. */
  static String moduleObstacle(GuestThread thread, VmClass from, VmClass target) {
    String own = describeModule(thread, from);
    String other = describeModule(thread, target);
    return "class "
        + from
        + " (in "
        + own
        + ") cannot access class "
        + target
        + " (in "
        + other
        + ") because "
        + (thread.isolate().modules().reads(from, target)
            ? other + " does not export " + target.packageName().replace('/', '.') + " to " + own
            : own + " does not read " + other);
  }

  private static String describeModule(GuestThread thread, VmClass type) {
    Modules modules = thread.isolate().modules();
    String name = modules.nameOf(type);
    return name != null
        ? "module " + name
        : "unnamed module @0x"
            + Integer.toHexString(Monitors.identityHash(thread, modules.objectOf(thread, type)));
  }
}
