package dev.belljar.vm.classes;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Numbers the {@link CompiledSite}s of one method's compiled versions. A shared method may be
 * compiled any number of times, so the sites of a version are kept only while its host class is.
 *
 * <pre>
 * number: | whether the method is a variant (1) | version (11) | index (14) |
 * </pre>
 */
public final class CompiledSites {
  private static final int INDEX_BITS = 14;
  private static final int VERSION_BITS = 11;
  private static final int OF_VARIANT = 1 << INDEX_BITS + VERSION_BITS;

  private final List<WeakReference<CompiledSite[]>> versions = new CopyOnWriteArrayList<>();

  /**
   * Returns the number of the first site, or -1 if there is no room. The caller keeps the array
   * reachable for as long as the code can run.
   */
  public static int add(VmMethod method, CompiledSite[] sites) {
    synchronized (method) {
      if (method.sites == null) method.sites = new CompiledSites();
      List<WeakReference<CompiledSite[]>> versions = method.sites.versions;
      int version = 0;
      while (version < versions.size() && !versions.get(version).refersTo(null)) version++;
      if (version == 1 << VERSION_BITS || sites.length > 1 << INDEX_BITS) return -1;
      if (version == versions.size()) versions.add(new WeakReference<>(sites));
      else versions.set(version, new WeakReference<>(sites));
      return (method.isVariant() ? OF_VARIANT : 0) | version << INDEX_BITS;
    }
  }

  /** Whether a frame with this site runs the code of a variant. */
  public static boolean isOfVariant(int number) {
    return number >= OF_VARIANT;
  }

  /** The site at which a frame of this thread has stopped. */
  public static CompiledSite find(ThreadContext thread, VmMethod original, int number) {
    VmMethod method = isOfVariant(number) ? thread.variants.find(original) : original;
    CompiledSites sites = Objects.requireNonNull(Objects.requireNonNull(method).sites);
    CompiledSite[] version = sites.versions.get((number & OF_VARIANT - 1) >> INDEX_BITS).get();
    return Objects.requireNonNull(version)[number & (1 << INDEX_BITS) - 1];
  }
}
