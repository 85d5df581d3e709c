package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The classes that a debugger is told of: those that are prepared, and arrays. */
final class Types {
  static final String STRING = "java/lang/String";
  static final String THREAD = "java/lang/Thread";
  static final String THREAD_GROUP = "java/lang/ThreadGroup";
  static final String CLASS_LOADER = "java/lang/ClassLoader";
  static final String MODULE = "java/lang/Module";

  private static final int VERIFIED_AND_PREPARED = 3;
  private static final int INITIALIZED = 4;
  private static final int ERROR = 8;

  /**
   * Invariant: a class is in here before any of its code runs. The image's classes are never
   * linked, so they count as prepared from their first use.
   */
  private final Set<VmClass> prepared = ConcurrentHashMap.newKeySet();

  /** Starts with the classes that the JDK has used while it booted. */
  Types(GuestThread current) {
    for (int id = 1, limit = current.classes.idLimit(); id < limit; id++) {
      if (current.memory.getInt(Layout.mirrorSlot(id)) == 0) continue;
      VmClass type = current.classes.get(id);
      if (type.isVerified()) prepare(type);
    }
  }

  /** Returns the class and its supertypes as far as they are new, the topmost first. */
  List<VmClass> prepare(VmClass type) {
    if (!type.hasFile() || type.isRevision() || prepared.contains(type)) return List.of();
    List<VmClass> added = new ArrayList<>();
    for (VmClass each = type; each != null && prepared.add(each); each = each.superclass()) {
      added.add(each);
      for (VmClass other : each.allInterfaces()) if (prepared.add(other)) added.add(other);
    }
    return added.reversed();
  }

  void forget(Set<VmClass> unloaded) {
    prepared.removeAll(unloaded);
  }

  /** The classes stay loaded until the current thread's handles are released. */
  List<VmClass> all(GuestThread current, Predicate<VmClass> wanted) {
    List<VmClass> found = new ArrayList<>();
    for (VmClass type : current.classes.known()) {
      if (!(type.isArray() || prepared.contains(type)) || !wanted.test(type)) continue;
      current.handle(Mirrors.existing(current, type.elementType()));
      found.add(type);
    }
    return found;
  }

  static int statusOf(GuestThread current, VmClass type) {
    if (!type.hasFile() || !type.isVerified()) return 0;
    if (Initialization.isDone(current, type)) return VERIFIED_AND_PREPARED | INITIALIZED;
    Handle mirror = current.handle(Mirrors.existing(current, type));
    boolean hasFailed = !mirror.isNull() && mirror.getInt("initializationError") != 0;
    return VERIFIED_AND_PREPARED | (hasFailed ? ERROR : 0);
  }

  /** Goes by names, so that no class has to be loaded. */
  static boolean isSubtype(VmClass type, String descriptor) {
    if (type.isArray() && descriptor.startsWith("["))
      return isSubtype(type.component(), descriptor.substring(1));
    for (VmClass each = type; each != null; each = each.superclass())
      if (each.descriptor().equals(descriptor)) return true;
    for (VmClass each : type.allInterfaces()) if (each.descriptor().equals(descriptor)) return true;
    return false;
  }
}
