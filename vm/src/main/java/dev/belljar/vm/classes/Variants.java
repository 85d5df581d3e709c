package dev.belljar.vm.classes;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One isolate's own copies of shared methods. A variant has its original's id, bytecode and mirror,
 * but its own links, profile and compiled code. An isolate needs one where its links differ from
 * the shared ones, and gains by one where a method runs long enough to be worth specialising.
 *
 * <p>A new variant follows the shared code: it runs whatever the original runs.
 */
public final class Variants {
  private final Map<VmMethod, VmMethod> byOriginal = new ConcurrentHashMap<>();
  private final Map<Object, Integer> misses = new IdentityHashMap<>();
  private boolean closed;

  public @Nullable VmMethod find(VmMethod original) {
    return byOriginal.get(original);
  }

  /** The variant of a shared method, made on first use. */
  public synchronized VmMethod of(VmMethod original) {
    assert !original.isVariant() && !closed;
    return byOriginal.computeIfAbsent(original, Fork::addVariant);
  }

  public Collection<VmMethod> all() {
    return byOriginal.values();
  }

  /** Sends this isolate's calls of the original to the variant, even those from shared code. */
  public static void redirectTo(VmMethod variant) {
    forkOf(variant).redirectTo(variant);
  }

  /** Sends this isolate's calls of a shared method to another method, for good. */
  void replace(VmMethod original, VmMethod replacement) {
    VmMethod variant = of(original);
    forkOf(variant).replace(variant, replacement);
  }

  /** Lets a variant run the shared code again, until it is given other code. */
  public static void follow(VmMethod variant) {
    forkOf(variant).follow(variant);
  }

  public static boolean isFollowing(VmMethod variant) {
    return forkOf(variant).isFollowedBy(variant);
  }

  private static Fork forkOf(VmMethod variant) {
    return Objects.requireNonNull(variant.fork);
  }

  /** Counts how often this isolate has left shared code at one place. */
  public synchronized int countMiss(Object place) {
    return misses.merge(place, 1, Integer::sum);
  }

  public synchronized void forget(Set<VmClass> unloaded) {
    for (VmMethod variant : byOriginal.values())
      if (unloaded.contains(variant.holder())) remove(variant);
  }

  /** No thread of the isolate may be left. */
  public synchronized void close() {
    closed = true;
    for (VmMethod variant : byOriginal.values()) remove(variant);
  }

  private void remove(VmMethod variant) {
    byOriginal.remove(variant.original());
    forkOf(variant).removeVariant(variant);
  }
}
