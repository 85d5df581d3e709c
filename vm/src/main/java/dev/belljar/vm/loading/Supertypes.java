package dev.belljar.vm.loading;

import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.guest.Whereabouts;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.IsolateListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A class's direct supertypes, and the rules for deriving from them (JVMS 5.3.5, steps 3 and 4).
 */
public record Supertypes(VmClass superclass, List<VmClass> interfaces) {
  /**
   * The interfaces come first, as on HotSpot.
   *
   * @param findableAs the name under which a supertype could come back to the class; null if it is
   *     hidden
   */
  public static Supertypes load(
      GuestThread thread, Loader loader, ClassFile file, @Nullable String findableAs) {
    if (loader.id() > Origin.PLATFORM_LOADER && file.name().startsWith("java/")) {
      throw thread.raise(
          "java/lang/SecurityException",
          "Class loader (instance of): "
              + Whereabouts.loaderName(thread, loader.id())
              + " tried to load prohibited package name: "
              + VmClass.packageOf(file.name()).replace('/', '.'));
    }
    String name = file.name().replace('/', '.');
    if (file.superName() == null)
      throw thread.raise(
          Constraints.LINKAGE_ERROR, "attempted duplicate class definition for " + name);
    List<VmClass> interfaces = new ArrayList<>();
    for (String each : file.interfaces()) {
      VmClass type = loadOne(thread, loader, file, findableAs, each);
      if (!type.isInterface()) {
        throw incompatible(
            thread,
            "class "
                + name
                + " can not implement "
                + type
                + ", because it is not an interface ("
                + Whereabouts.of(thread, type)
                + ")");
      }
      interfaces.add(type);
    }
    VmClass superclass = loadOne(thread, loader, file, findableAs, file.superName());
    if (superclass.isInterface())
      throw incompatible(
          thread, "class " + name + " has interface " + superclass + " as super class");
    if (superclass.upcoming().isFinal())
      throw incompatible(
          thread, "class " + name + " cannot inherit from final class " + superclass);
    return new Supertypes(superclass, List.copyOf(interfaces));
  }

  private static VmClass loadOne(
      GuestThread thread, Loader loader, ClassFile file, @Nullable String name, String supertype) {
    try (var _ =
        ClassLoading.needing(thread, supertype, IsolateListener.Need.SUPERTYPE, file.name())) {
      return name == null
          ? ClassLoading.resolve(thread, loader, supertype)
          : Circularity.of(thread).loadSupertype(thread, loader, name, supertype);
    } catch (GuestException e) {
      throw Clues.attach(
          thread,
          e,
          new Clue.Purpose(
              file.name().replace('/', '.')
                  + ", to load its supertype "
                  + supertype.replace('/', '.')));
    }
  }

  public static void check(GuestThread thread, VmClass type) {
    check(thread, type, Objects.requireNonNull(type.superclass()));
    for (VmClass each : type.interfaces().reversed()) check(thread, type, each);
    // A cached class that some isolate has linked has passed this with the same superclasses.
    if (type.sharing() == Sharing.CACHED && type.mayRun()) return;
    for (VmMethod method : type.methods()) checkOverridesNoFinal(thread, method);
  }

  private static void check(GuestThread thread, VmClass type, VmClass supertype) {
    checkPermitted(thread, type, supertype);
    if (Access.canAccess(thread, type, supertype)) return;
    String message;
    if (supertype.isPublic()) {
      message =
          (supertype.isInterface()
                  ? "superinterface check failed: "
                  : "superclass access check failed: ")
              + Access.moduleObstacle(thread, type, supertype);
    } else {
      String role =
          supertype.isInterface()
              ? "superinterface "
              : supertype.isAbstract() ? "abstract superclass " : "superclass ";
      message =
          "class "
              + type
              + " cannot access its "
              + role
              + supertype
              + " ("
              + Whereabouts.ofBoth(thread, type, supertype)
              + ")";
    }
    throw thread.raise(Access.ILLEGAL_ACCESS, message);
  }

  private static void checkPermitted(GuestThread thread, VmClass type, VmClass supertype) {
    List<String> permitted = supertype.upcoming().file().attributes().permittedSubclasses();
    if (permitted == null) return;
    Modules modules = thread.isolate().modules();
    if (modules.keyOf(type) != modules.keyOf(supertype)) {
      throw incompatible(
          thread,
          "Failed same module check: subclass "
              + inModule(thread, type)
              + ", and sealed class "
              + inModule(thread, supertype));
    }
    if (!type.isPublic() && !type.isInSameRuntimePackage(supertype)) {
      throw incompatible(
          thread,
          "Failed same package check: non-public subclass "
              + inPackage(thread, type)
              + ", and sealed class "
              + inPackage(thread, supertype));
    }
    if (!permitted.contains(type.name())) {
      throw incompatible(
          thread,
          "Failed listed permitted subclass check: class "
              + type
              + " is not a permitted subclass of "
              + supertype);
    }
  }

  private static String inModule(GuestThread thread, VmClass type) {
    String module =
        Objects.requireNonNullElse(thread.isolate().modules().nameOf(type), "unnamed module");
    return type
        + " is in module '"
        + module
        + "' with loader "
        + Whereabouts.loaderName(thread, type.loaderId());
  }

  private static String inPackage(GuestThread thread, VmClass type) {
    String name = type.packageName().isEmpty() ? "unnamed" : type.packageName();
    return type
        + " is in package '"
        + name
        + "' with classloader "
        + Whereabouts.loaderName(thread, type.loaderId());
  }

  public static void checkOverridesNoFinal(GuestThread thread, VmMethod method) {
    if (method.isPrivate() || method.isStatic() || method.isConstructor()) return;
    for (VmClass type = method.holder().upcoming().superclass();
        type != null;
        type = type.upcoming().superclass()) {
      VmMethod inherited = type.upcoming().declaredMethod(method.name(), method.descriptor());
      if (inherited != null && inherited.isFinal() && Dispatch.canOverride(method, inherited)) {
        throw incompatible(
            thread,
            "class "
                + method.holder()
                + " overrides final method "
                + type
                + "."
                + method.name()
                + method.descriptor());
      }
    }
  }

  private static GuestException incompatible(GuestThread thread, String message) {
    return thread.raise(Exceptions.INCOMPATIBLE_CLASS_CHANGE, message);
  }
}
