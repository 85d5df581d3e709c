package dev.belljar.vm.clues;

import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The names that loaders have lately been asked for and did not have. Guest code can call {@code
 * loadClass} without the VM's knowledge, but that starts with {@code findLoadedClass}.
 */
public final class Lookups {
  private static final int KEPT = 64;
  private static final int MAX_NAME = 1000;
  private static final int MAX_GENERATIONS = 32;

  /**
   * A question goes from the loader that was asked first up through its ancestors. A dead loader
   * must not stay on the host for it.
   */
  private record Question(WeakReference<Loader> first, WeakReference<Loader> latest) {}

  private final LinkedHashMap<String, Question> byName = new LinkedHashMap<>();

  private Lookups() {}

  public static Lookups of(Isolate isolate) {
    return isolate.attachment(Lookups.class, Lookups::new);
  }

  public synchronized void missed(GuestThread thread, Loader loader, String name) {
    if (name.length() > MAX_NAME) return;
    Question earlier = byName.remove(name);
    WeakReference<Loader> asked = new WeakReference<>(loader);
    byName.put(
        name,
        new Question(
            earlier != null && isAncestor(thread, loader, earlier.latest.get())
                ? earlier.first
                : asked,
            asked));
    if (byName.size() > KEPT) byName.pollFirstEntry();
  }

  /** The loader that was last asked for this internal name from outside, if it is remembered. */
  public synchronized @Nullable Loader askedFor(String name) {
    Question question = byName.get(name);
    return question == null ? null : question.first.get();
  }

  private static boolean isAncestor(GuestThread thread, Loader elder, @Nullable Loader younger) {
    if (younger == null || !thread.isolate().loaders().isAlive(younger)) return false;
    int each = younger.object;
    for (int generation = 0; each != 0 && generation < MAX_GENERATIONS; generation++) {
      each = JdkFields.reference(thread, each, "java/lang/ClassLoader", "parent");
      if (each == elder.object) return true;
    }
    return false;
  }
}
