package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.registry.NamedModule;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Metaspace;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@NativesOf("java/lang/Module")
final class ModuleNatives {
  private static final String ILLEGAL_STATE = "java/lang/IllegalStateException";

  private ModuleNatives() {}

  @Native
  static void defineModule0(
      GuestThread thread,
      Handle module,
      boolean open,
      @Nullable String version,
      @Nullable String location,
      Handle packageNames) {
    String name = module.getString("name");
    if (name == null) throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "Module name cannot be null");
    Modules modules = thread.isolate().modules();
    Loader loader = thread.isolate().loaders().of(module.getObject("loader"));
    if (modules.isDefined(loader, name))
      throw thread.raise(ILLEGAL_STATE, "Module " + name + " is already defined");
    Metaspace metaspace = thread.isolate().collector().metaspace();
    metaspace.chargeForText(thread, loader, name + version + location);
    Set<String> unnamedPackages = new HashSet<>();
    for (VmClass type : loader.recordedClasses())
      if (type.loaderId() == loader.id()) unnamedPackages.add(type.packageName());
    List<String> packages = new ArrayList<>();
    for (int i = 0; !packageNames.isNull() && i < packageNames.length(); i++) {
      String external = packageNames.objectElement(i).string();
      String internal = ClassLoaderNatives.internal(external);

      if (loader.id() > Origin.PLATFORM_LOADER
          && (internal.equals("java") || internal.startsWith("java/"))) {
        throw thread.raise(
            Exceptions.ILLEGAL_ARGUMENT,
            "Class loader (instance of): "
                + module.getObject("loader").type()
                + " tried to define prohibited package name: "
                + external);
      }
      NamedModule other = modules.holding(loader, internal);
      if (other != null || unnamedPackages.contains(internal)) {
        throw thread.raise(
            ILLEGAL_STATE,
            "Package "
                + internal
                + " for module "
                + name
                + " is already in "
                + (other != null ? "another module, " + other.name() + "," : "the unnamed module")
                + " defined to the class loader");
      }
      metaspace.chargeForText(thread, loader, internal);
      packages.add(internal);
    }

    modules.define(module, name, version, location, open, packages);
    if (name.equals(Modules.JAVA_BASE)) completeMirrors(thread);
  }

  /** Gives a module to the mirrors that were made before it was. */
  static void completeMirrors(GuestThread thread) {
    for (VmClass type : mirroredClasses(thread)) {
      Handle mirror = thread.handle(Mirrors.existing(thread, type));
      if (mirror.getInt("module") == 0)
        mirror.put("module", thread.isolate().modules().objectOf(thread, type));
    }
  }

  static List<VmClass> mirroredClasses(GuestThread thread) {
    List<VmClass> classes = new ArrayList<>();
    for (int id = Math.min(thread.classes.idLimit(), Layout.MAX_CLASSES) - 1; id > 0; id--) {
      if (thread.memory.getInt(Layout.mirrorSlot(id)) != 0) classes.add(thread.classes.get(id));
    }
    return classes;
  }

  /** A null target stands for every unnamed module. */
  @Native
  static void addReads0(GuestThread thread, Handle from, Handle to) {
    Modules modules = thread.isolate().modules();
    NamedModule reader = modules.of(from);
    if (reader == null) return;
    chargeForEdge(thread, reader);
    modules.addReads(reader, to.isNull() ? Modules.ALL_UNNAMED : modules.keyOf(to));
  }

  @Native
  static void addExports0(GuestThread thread, Handle from, String packageName, Handle to) {
    export(thread, from, packageName, thread.isolate().modules().keyOf(to));
  }

  @Native
  static void addExportsToAll0(GuestThread thread, Handle from, String packageName) {
    export(thread, from, packageName, Modules.EVERYONE);
  }

  @Native
  static void addExportsToAllUnnamed0(GuestThread thread, Handle from, String packageName) {
    export(thread, from, packageName, Modules.ALL_UNNAMED);
  }

  private static void export(GuestThread thread, Handle from, String packageName, int key) {
    Modules modules = thread.isolate().modules();
    NamedModule owner = modules.of(from);
    if (owner == null) return;
    String internal = ClassLoaderNatives.internal(packageName);
    if (modules.holding(thread.isolate().loaders().get(owner.loaderId()), internal) != owner) {
      throw thread.raise(
          Exceptions.ILLEGAL_ARGUMENT,
          "Package " + internal + " not found in from_module " + owner.name());
    }
    chargeForEdge(thread, owner);
    modules.addExports(owner, internal, key);
  }

  private static void chargeForEdge(GuestThread thread, NamedModule from) {
    thread
        .isolate()
        .collector()
        .metaspace()
        .chargeForRecord(thread, thread.isolate().loaders().get(from.loaderId()));
  }
}
