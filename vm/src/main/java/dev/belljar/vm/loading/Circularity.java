package dev.belljar.vm.loading;

import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Loader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notices a thread that needs a class while it is still loading it (JVMS 5.3.5, step 3). */
final class Circularity {
  private final Set<String> underWay = ConcurrentHashMap.newKeySet();

  static Circularity of(GuestThread thread) {
    return thread.isolate().attachment(Circularity.class, Circularity::new);
  }

  /** Marks the time in which a class's supertypes are loaded. */
  GuestThread.Region deriving(GuestThread thread, Loader loader, String name) {
    return enter(thread, key("derive", thread, loader, name), name);
  }

  /** Marks a call of {@code loadClass}. */
  GuestThread.Region loading(GuestThread thread, Loader loader, String name) {
    return enter(thread, key("load", thread, loader, name), name);
  }

  void checkNotDeriving(GuestThread thread, Loader loader, String name) {
    if (!underWay.isEmpty() && underWay.contains(key("derive", thread, loader, name)))
      throw error(thread, name);
  }

  private GuestThread.Region enter(GuestThread thread, String key, String name) {
    if (!underWay.add(key)) throw error(thread, name);
    return () -> underWay.remove(key);
  }

  private static String key(String step, GuestThread thread, Loader loader, String name) {
    return step + thread.id() + " " + loader.id() + " " + name;
  }

  private static GuestException error(GuestThread thread, String name) {
    return thread.raise("java/lang/ClassCircularityError", name);
  }
}
