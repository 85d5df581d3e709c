package dev.belljar.vm.loading;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notices a thread that needs a class while it is still loading it (JVMS 5.3.5, step 3). */
final class Circularity {
  private final Set<String> underWay = ConcurrentHashMap.newKeySet();

  /** The supertype that some thread is loading for a class. */
  private final Map<String, String> awaitedSupertypes = new ConcurrentHashMap<>();

  static Circularity of(GuestThread thread) {
    return thread.isolate().attachment(Circularity.class, Circularity::new);
  }

  VmClass loadSupertype(GuestThread thread, Loader loader, String name, String supertype) {
    VmClass known = loader.recorded(supertype);
    if (known != null) return known;
    String key = key(loader, name);
    try (var _ = enter(thread, "deriving " + key, name)) {
      boolean first = awaitedSupertypes.putIfAbsent(key, supertype) == null;
      try {
        return ClassLoading.resolve(thread, loader, supertype);
      } finally {
        if (first) awaitedSupertypes.remove(key);
      }
    }
  }

  /**
   * Follows a definition that is under way to the supertype that it waits for. If that leads back
   * to one of this thread's, it is an error; waiting for the loader's lock would be a deadlock.
   */
  void checkDefinitionUnderWay(GuestThread thread, Loader loader, String name) {
    String key = key(loader, name);
    if (underWay.contains(thread.id() + " deriving " + key)) throw error(thread, name);
    String supertype = awaitedSupertypes.get(key);
    if (supertype == null) return;
    try (var _ = Calls.nested(thread)) {
      loadSupertype(thread, loader, name, supertype);
    }
  }

  /** Marks a call of {@code loadClass}. */
  Region loading(GuestThread thread, Loader loader, String name) {
    return enter(thread, "loading " + key(loader, name), name);
  }

  private Region enter(GuestThread thread, String step, String name) {
    String entry = thread.id() + " " + step;
    if (!underWay.add(entry)) throw error(thread, name);
    return () -> underWay.remove(entry);
  }

  private static String key(Loader loader, String name) {
    return loader.id() + " " + name;
  }

  private static GuestException error(GuestThread thread, String name) {
    return thread.raise("java/lang/ClassCircularityError", name);
  }
}
