package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.HashSet;
import java.util.Set;

/**
 * A loader notes a package as it defines a class of it. The host defines the image's classes, so
 * their loaders catch up here, when they are asked, with those that the isolate has used.
 */
@NativesOf("java/lang/ClassLoader")
final class PackageNatives {
  private static final String DEFINE = "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/Package;";

  private PackageNatives() {}

  @Native
  static Handle getDefinedPackage(GuestThread thread, Handle loader, Handle name) {
    if (name.isNull()) throw thread.raise(Exceptions.NULL_POINTER, "name cannot be null");
    Handle noted = noted(thread, loader, name);
    if (noted.isNull() && isOfNamedModule(thread, loader, name)) {
      catchUp(thread, loader);
      noted = noted(thread, loader, name);
    }
    if (noted.isNull()) return noted;
    Handle module = noted.callObject("module", "()Ljava/lang/Module;");
    return thread.handle(
        (int)
            Calls.exact(
                thread, classLoader(thread).method("definePackage", DEFINE), loader, name, module));
  }

  /** Behind {@code getDefinedPackages} and {@code getPackages}. */
  @Native
  static Handle packages(GuestThread thread, Handle loader) {
    catchUp(thread, loader);
    Handle names =
        table(thread, loader)
            .callObject("keySet", "()Ljava/util/Set;")
            .callObject("toArray", "()[Ljava/lang/Object;");
    for (int i = 0; i < names.length(); i++) {
      try (var _ = thread.scope()) {
        names.setElement(i, getDefinedPackage(thread, loader, names.objectElement(i)).ref());
      }
    }
    return thread.handle(
        (int)
            Calls.jdkStatic(
                thread,
                "java/util/Arrays",
                "stream",
                "([Ljava/lang/Object;)Ljava/util/stream/Stream;",
                names));
  }

  private static boolean isOfNamedModule(GuestThread thread, Handle loader, Handle name) {
    Loader record = thread.isolate().loaders().of(loader);
    return record.isBuiltIn()
        && thread.isolate().modules().holding(record, ClassLoaderNatives.internal(name.string()))
            != null;
  }

  private static void catchUp(GuestThread thread, Handle loader) {
    Loader record = thread.isolate().loaders().of(loader);
    if (!record.isBuiltIn()) return;
    VmMethod define = classLoader(thread).method("definePackage", DEFINE);
    Set<String> seen = new HashSet<>();
    for (VmClass type : ModuleNatives.mirroredClasses(thread)) {
      if (type.loaderId() != record.id() || !type.isOfImage() || !seen.add(type.packageName()))
        continue;
      try (var _ = thread.scope()) {
        Handle module = thread.handle(thread.isolate().modules().objectOf(thread, type));
        Calls.exact(thread, define, loader, type.packageName().replace('/', '.'), module);
      }
    }
  }

  private static Handle noted(GuestThread thread, Handle loader, Handle name) {
    return table(thread, loader).callObject("get", "(Ljava/lang/Object;)Ljava/lang/Object;", name);
  }

  /** Looked up in the JDK's class, since a subclass may have a field of the same name. */
  private static Handle table(GuestThread thread, Handle loader) {
    return thread.handle((int) loader.get(classLoader(thread).field("packages")));
  }

  private static VmClass classLoader(GuestThread thread) {
    return thread.jdkClass("java/lang/ClassLoader");
  }
}
