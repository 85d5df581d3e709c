package dev.belljar.vm.loading;

import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.guest.Whereabouts;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Imposes loader constraints (JVMS 5.3.4), and words their violations as HotSpot does. */
public final class Constraints {
  public static final String LINKAGE_ERROR = "java/lang/LinkageError";

  private Constraints() {}

  public static void imposeForField(GuestThread thread, VmClass from, VmField field) {
    VmClass holder = field.holder();
    String name = impose(thread, from, holder, List.of(field.descriptor()));
    if (name == null) return;
    String type = name.replace('/', '.');
    throw violation(
        thread,
        new Clue.Disagreement(name, from, holder),
        "loader constraint violation: when resolving field \""
            + field.name()
            + "\" of type "
            + type
            + ", the class loader "
            + loader(thread, from)
            + " of the current class, "
            + from
            + ", and the class loader "
            + loader(thread, holder)
            + " for the field's defining "
            + Whereabouts.kindOf(holder)
            + ", "
            + holder
            + ", have different Class objects for type "
            + type
            + places(thread, from, holder));
  }

  /**
   * @param owner the class that the reference names
   */
  public static void imposeForMethod(
      GuestThread thread, VmClass from, VmClass owner, VmMethod method) {
    VmClass holder = method.holder();
    String name = impose(thread, from, holder, method);
    if (name == null) return;
    throw violation(
        thread,
        new Clue.Disagreement(name, from, holder),
        "loader constraint violation: when resolving "
            + (owner.isInterface() ? "interface " : "")
            + "method '"
            + Descriptors.javaSignature(owner.name(), method.name(), method.descriptor())
            + "' the class loader "
            + loader(thread, from)
            + " of the current class, "
            + from.name()
            + ", and the class loader "
            + loader(thread, holder)
            + " for the method's defining class, "
            + holder.name()
            + ","
            + differ(name)
            + places(thread, from, holder));
  }

  /** JVMS 5.4.2: a method and the one that it overrides or implements must mean the same types. */
  public static void imposeForOverrides(GuestThread thread, VmClass type) {
    for (VmClass ancestor = type.superclass(); ancestor != null; ancestor = ancestor.superclass()) {
      if (ancestor.loaderId() == type.loaderId()) continue;
      for (VmMethod method : type.methods()) {
        VmMethod overridden =
            method.isConstructor()
                ? null
                : ancestor.declaredMethod(method.name(), method.descriptor());
        if (overridden != null && Dispatch.canOverride(method, overridden))
          imposeForOverride(thread, method, ancestor);
      }
    }
    for (VmClass each : type.isInterface() ? new VmClass[0] : type.allInterfaces()) {
      for (VmMethod declared : each.methods()) {
        VmMethod selected =
            declared.isStatic() || declared.isPrivate() || namesOnlyJdk(declared.descriptor())
                ? null
                : Members.findMethod(type, declared.name(), declared.descriptor());
        if (selected != null
            && selected.isPublic()
            && !selected.isStatic()
            && !selected.isAbstract())
          imposeForImplementation(thread, type, declared, selected.holder());
      }
    }
  }

  private static void imposeForOverride(GuestThread thread, VmMethod method, VmClass ancestor) {
    VmClass type = method.holder();
    String name = impose(thread, type, ancestor, method);
    if (name == null) return;
    throw violation(
        thread,
        new Clue.Disagreement(name, type, ancestor),
        "loader constraint violation for class "
            + type
            + ": when selecting overriding method '"
            + method
            + "' the class loader "
            + loader(thread, type)
            + " of the selected method's type "
            + type
            + ", and the class loader "
            + loader(thread, ancestor)
            + " for its super type "
            + ancestor
            + differ(name.replace('/', '.'))
            + places(thread, type, ancestor));
  }

  private static void imposeForImplementation(
      GuestThread thread, VmClass type, VmMethod declared, VmClass implementor) {
    VmClass holder = declared.holder();
    String name = impose(thread, implementor, holder, declared);
    if (name == null) return;
    throw violation(
        thread,
        new Clue.Disagreement(name, holder, implementor),
        "loader constraint violation in interface itable initialization for class "
            + type
            + ": when selecting method '"
            + declared
            + "' the class loader "
            + loader(thread, holder)
            + " for super interface "
            + holder
            + ", and the class loader "
            + loader(thread, implementor)
            + " of the selected method's "
            + Whereabouts.kindOf(implementor)
            + ", "
            + implementor
            + differ(name.replace('/', '.'))
            + places(thread, holder, implementor));
  }

  static GuestException violatedByLoading(
      GuestThread thread, Loader loader, VmClass type, VmClass required) {
    return violation(
        thread,
        new Clue.Disagreement(type.name(), type, required),
        "loader constraint violation: loader "
            + Whereabouts.loaderName(thread, loader.id())
            + " wants to load "
            + Whereabouts.kindOf(type)
            + " "
            + type
            + ". A different "
            + Whereabouts.kindOf(required)
            + " with the same name was previously loaded by "
            + loader(thread, required)
            + ". ("
            + Whereabouts.withParentLoader(thread, required)
            + ")");
  }

  private static @Nullable String impose(
      GuestThread thread, VmClass first, VmClass second, VmMethod method) {
    if (!mayArise(first, second, method.descriptor())) return null;
    List<String> types = Descriptors.parameters(method.descriptor());
    types.add(Descriptors.returnType(method.descriptor()));
    return impose(thread, first, second, types);
  }

  /** Returns the name of the first class on which the loaders of the two cannot agree. */
  private static @Nullable String impose(
      GuestThread thread, VmClass first, VmClass second, List<String> descriptors) {
    if (first.loaderId() == second.loaderId()
        || (ClassLoading.isTrusted(first) && ClassLoading.isTrusted(second))) return null;
    for (String descriptor : descriptors) {
      if (!descriptor.endsWith(";")) continue;
      String name = descriptor.substring(descriptor.indexOf('L') + 1, descriptor.length() - 1);
      if (namesOnlyJdk(descriptor)) continue;
      boolean agreed =
          thread
              .isolate()
              .loaders()
              .constrain(
                  name,
                  ClassLoading.loaderOf(thread, first),
                  ClassLoading.loaderOf(thread, second),
                  loader ->
                      ClassLoading.findLoaded(
                          thread, loader.id() == first.loaderId() ? first : second, name));
      if (!agreed) return descriptor.startsWith("[") ? descriptor : name;
    }
    return null;
  }

  /** Whether a reference from one class to a member of the other can impose a constraint. */
  public static boolean mayArise(VmClass from, VmClass holder, String descriptor) {
    return from.loaderId() != holder.loaderId() && !namesOnlyJdk(descriptor);
  }

  /** Only the JDK's loaders may define classes under "java/", so all loaders agree on those. */
  private static boolean namesOnlyJdk(String descriptor) {
    for (int at = descriptor.indexOf('L');
        at >= 0;
        at = descriptor.indexOf('L', descriptor.indexOf(';', at))) {
      if (!descriptor.startsWith("Ljava/", at)) return false;
    }
    return true;
  }

  private static GuestException violation(GuestThread thread, Clue clue, String message) {
    return Clues.attach(thread, thread.raise(LINKAGE_ERROR, message), clue);
  }

  private static String differ(String type) {
    return " have different Class objects for the type " + type + " used in the signature";
  }

  private static String loader(GuestThread thread, VmClass type) {
    return Whereabouts.loaderName(thread, type.loaderId());
  }

  private static String places(GuestThread thread, VmClass first, VmClass second) {
    return " ("
        + Whereabouts.withParentLoader(thread, first)
        + "; "
        + Whereabouts.withParentLoader(thread, second)
        + ")";
  }
}
