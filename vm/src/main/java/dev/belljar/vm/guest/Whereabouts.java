package dev.belljar.vm.guest;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.registry.NamedModule;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** Says which module and loader a class is in, as HotSpot's messages do. */
public final class Whereabouts {
  private Whereabouts() {}

  public static String of(GuestThread thread, VmClass type) {
    return type + " is in " + place(thread, type);
  }

  public static String ofBoth(GuestThread thread, VmClass first, VmClass second) {
    Modules modules = thread.isolate().modules();
    return modules.keyOf(first) == modules.keyOf(second)
        ? first + " and " + second + " are in " + place(thread, first)
        : of(thread, first) + "; " + of(thread, second);
  }

  /** As {@link #of}, and with the loader's parent. */
  public static String withParentLoader(GuestThread thread, VmClass type) {
    if (type.loaderId() <= Origin.APP_LOADER) return of(thread, type);
    Loaders loaders = thread.isolate().loaders();
    Handle parent = thread.handle(loaders.objectOf(type.loaderId())).getObject("parent");
    return of(thread, type) + ", parent loader " + loaderName(thread, loaders.of(parent).id());
  }

  /** "class", "abstract class" or "interface". */
  public static String kindOf(VmClass type) {
    return type.isInterface() ? "interface" : type.isAbstract() ? "abstract class" : "class";
  }

  private static String place(GuestThread thread, VmClass type) {
    Modules modules = thread.isolate().modules();
    String name = modules.nameOf(type);
    String version = type.origin().imageModule() == null ? modules.versionOf(type) : null;
    NamedModule module = modules.of(type);
    if (module != null && module.location() != null && module.location().startsWith("jrt:"))
      version = null;
    return (name == null
            ? "unnamed module"
            : "module " + name + (version == null ? "" : "@" + version))
        + " of loader "
        + loaderName(thread, type.loaderId());
  }

  public static String loaderName(GuestThread thread, int loaderId) {
    if (loaderId == Origin.BOOT_LOADER) return "'bootstrap'";
    Handle loader = thread.handle(thread.isolate().loaders().objectOf(loaderId));
    String name = loader.getString("nameAndId");
    return name != null ? name : loader.type().binaryName();
  }
}
