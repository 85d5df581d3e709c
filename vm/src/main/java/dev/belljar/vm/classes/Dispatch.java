package dev.belljar.vm.classes;

import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.memory.CorruptGuestError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Selects the method that a virtual or interface call runs (JVMS 5.4.6).
 *
 * <p>There are no vtables. Each class has a small hash table from resolved method to selected
 * method, filled on first use. That costs one compare more than a vtable, serves interface calls
 * just as fast, and takes no work when a class is loaded.
 */
public final class Dispatch {
  record Entry(VmMethod resolved, VmMethod selected) {}

  static final @Nullable Entry[] EMPTY = new Entry[1];

  private Dispatch() {}

  /**
   * @throws LinkageFailure if the receiver's class has no single fitting method
   */
  public static VmMethod select(VmClass receiver, VmMethod resolved) {
    VmMethod selected = cached(receiver, resolved);
    return selected != null ? selected : probe(receiver, resolved);
  }

  /** The selected method, if it is in the first place that it could be. */
  public static @Nullable VmMethod cached(VmClass receiver, VmMethod resolved) {
    @Nullable Entry[] table = receiver.selected;
    Entry entry = table[resolved.hash & (table.length - 1)];
    return entry != null && entry.resolved == resolved ? entry.selected : null;
  }

  private static VmMethod probe(VmClass receiver, VmMethod resolved) {
    @Nullable Entry[] table = receiver.selected;
    for (int i = resolved.hash; ; i++) {
      Entry entry = table[i & (table.length - 1)];
      if (entry == null) break;
      if (entry.resolved == resolved) return entry.selected;
    }
    VmMethod selected = search(receiver, resolved);
    remember(receiver, new Entry(resolved, selected));
    return selected;
  }

  /** Tables are at most a quarter full, so that probes end and nearly all hit at once. */
  private static void remember(VmClass receiver, Entry added) {
    synchronized (receiver) {
      int count = 1;
      for (Entry entry : receiver.selected) if (entry != null) count++;
      if (count * 4 > receiver.selected.length) {
        @Nullable Entry[] larger = new Entry[Integer.highestOneBit(count) * 8];
        for (Entry entry : receiver.selected) if (entry != null) insert(larger, entry);
        receiver.selected = larger;
      }
      insert(receiver.selected, added);
    }
  }

  private static void insert(@Nullable Entry[] table, Entry entry) {
    int i = entry.resolved.hash;
    while (table[i & (table.length - 1)] != null) i++;
    table[i & (table.length - 1)] = entry;
  }

  private static VmMethod search(VmClass receiver, VmMethod resolved) {
    if (!receiver.isSubtypeOf(resolved.holder())) {
      // The verifier rules this out for classes. Caching it would tie a shared class to a private
      // one.
      if (!resolved.holder().isInterface())
        throw new CorruptGuestError(resolved + " was called on a " + receiver);
      throw notImplemented(receiver, resolved.holder());
    }
    if (resolved.isPrivate()) return resolved;
    VmMethod method = overrider(receiver, resolved);
    if (method != null) {
      if (resolved.holder().isInterface() && !method.isPublic()) {
        throw new LinkageFailure(
            "java/lang/IllegalAccessError",
            "'"
                + Descriptors.javaSignature(receiver.name(), method.name(), method.descriptor())
                + "'");
      }
      if (method.isAbstract()) throw abstractMethod(receiver, resolved, method);
      return method;
    }
    // Code that is running may still call a method that a hot swap has removed.
    if (resolved.holder().declaredMethod(resolved.name(), resolved.descriptor()) == null
        && Members.findMethod(receiver, resolved.name(), resolved.descriptor()) == null)
      return resolved;
    return defaultMethod(receiver, resolved);
  }

  /**
   * The last of the receiver's classes to declare the resolved method or one that overrides it.
   * HotSpot lets a class file older than Java 7 override only the method that its superclass
   * selects, and not one further up.
   */
  private static @Nullable VmMethod overrider(VmClass receiver, VmMethod resolved) {
    Deque<VmMethod> fromTheTop = new ArrayDeque<>();
    for (VmClass type = receiver; type != null; type = type.superclass()) {
      VmMethod method = type.declaredMethod(resolved.name(), resolved.descriptor());
      if (method == null || !canOverride(method, resolved)) continue;
      fromTheTop.push(method);
      if (resolved.holder().isInterface() || type.file().majorVersion() >= Opcodes.V1_7) break;
    }
    VmMethod selected = fromTheTop.poll();
    for (VmMethod method : fromTheTop)
      if (selected == null || method == resolved || overridesDirectly(method, selected))
        selected = method;
    return selected;
  }

  private static boolean overridesDirectly(VmMethod method, VmMethod overridden) {
    return overridden.isPublic()
        || overridden.isProtected()
        || method.holder().isInSameRuntimePackage(overridden.holder());
  }

  /** The one maximally specific superinterface method that has a body. */
  public static VmMethod defaultMethod(VmClass receiver, VmMethod resolved) {
    List<VmMethod> bodies =
        Members.maximallySpecific(receiver, resolved.name(), resolved.descriptor());
    bodies.removeIf(VmMethod::isAbstract);
    if (bodies.isEmpty()) throw noDefault(receiver, resolved);
    if (bodies.size() == 1) return bodies.getFirst();
    StringBuilder message = new StringBuilder("Conflicting default methods:");
    for (VmMethod method : bodies)
      message.append(' ').append(method.holder().name()).append('.').append(method.name());
    throw new LinkageFailure("java/lang/IncompatibleClassChangeError", message.toString());
  }

  /** JVMS 5.4.5, for two methods of the same name and descriptor. */
  public static boolean canOverride(VmMethod method, VmMethod overridden) {
    if (method.isPrivate() || method.isStatic() || overridden.isPrivate() || overridden.isStatic())
      return false;
    if (overridesDirectly(method, overridden)) return true;
    // A package-private method is also overridden through one in between that widens it.
    for (VmClass type = method.holder().superclass();
        type != null && type != overridden.holder();
        type = type.superclass()) {
      VmMethod between = type.declaredMethod(method.name(), method.descriptor());
      if (between != null
          && !between.isStatic()
          && (between.isPublic() || between.isProtected())
          && type.isInSameRuntimePackage(overridden.holder())) return true;
    }
    return false;
  }

  public static LinkageFailure notImplemented(VmClass receiver, VmClass wanted) {
    return new LinkageFailure(
        "java/lang/IncompatibleClassChangeError",
        "Class " + receiver + " does not implement the requested interface " + wanted);
  }

  /** HotSpot words this differently once a class inherits any default method. */
  private static LinkageFailure noDefault(VmClass receiver, VmMethod resolved) {
    for (VmClass each : receiver.allInterfaces()) {
      if (each.declaresInstanceCode()) {
        return new LinkageFailure(
            "java/lang/AbstractMethodError",
            "Method "
                + receiver.name()
                + "."
                + resolved.name()
                + resolved.descriptor()
                + " is abstract");
      }
    }
    return abstractMethod(receiver, resolved, resolved);
  }

  private static LinkageFailure abstractMethod(
      VmClass receiver, VmMethod resolved, VmMethod selected) {
    VmClass holder = resolved.holder();
    String signature =
        Descriptors.javaSignature("", resolved.name(), resolved.descriptor())
            .replace(" ." + resolved.name(), " " + resolved.name());
    return new LinkageFailure(
        "java/lang/AbstractMethodError",
        "Receiver class "
            + receiver
            + " does not define or inherit an implementation of the resolved method '"
            + (resolved.isAbstract() ? "abstract " : "")
            + signature
            + "' of "
            + (holder.isInterface()
                ? "interface "
                : holder.isAbstract() ? "abstract class " : "class ")
            + holder
            + "."
            + (selected == resolved ? "" : " Selected method is 'abstract " + selected + "'."));
  }
}
