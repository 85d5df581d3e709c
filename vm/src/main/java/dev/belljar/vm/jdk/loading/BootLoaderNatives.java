package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.registry.NamedModule;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@NativesOf("jdk/internal/loader/BootLoader")
final class BootLoaderNatives {
  private BootLoaderNatives() {}

  @Native
  static void setBootLoaderUnnamedModule0(GuestThread thread, Handle module) {
    thread.isolate().modules().setBootUnnamed(module.nonNull());
    ModuleNatives.completeMirrors(thread);
  }

  /** The packages of the boot loader's classes that this isolate has used. */
  @Native
  static String[] getSystemPackageNames(GuestThread thread) {
    Set<String> names = new LinkedHashSet<>();
    for (VmClass type : ModuleNatives.mirroredClasses(thread)) {
      if (type.loaderId() == Origin.BOOT_LOADER
          && getSystemPackageLocation(thread, type.packageName()) != null)
        names.add(type.packageName());
    }
    return names.toArray(new String[0]);
  }

  @Native
  static @Nullable String getSystemPackageLocation(GuestThread thread, String name) {
    NamedModule module =
        thread
            .isolate()
            .modules()
            .holding(thread.isolate().loaders().get(Origin.BOOT_LOADER), name);
    return module == null ? BootClassPath.of(thread).locationOf(name) : module.location();
  }
}
