package dev.belljar.vm.registry;

import dev.belljar.vm.classes.VmClass;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes of resolution that hold in one isolate only: failures, and every link of a class
 * that other isolates may resolve in another way. The linker chooses the keys and the values, which
 * are immutable.
 */
public final class PrivateLinks {
  private final Map<VmClass, Map<Integer, Object>> byClass = new ConcurrentHashMap<>();

  private final @Nullable PrivateLinks inherited;

  PrivateLinks(@Nullable PrivateLinks inherited) {
    this.inherited = inherited;
  }

  public @Nullable Object get(VmClass from, int key) {
    Map<Integer, Object> links = byClass.get(from);
    Object link = links == null ? null : links.get(key);
    return link != null || inherited == null ? link : inherited.get(from, key);
  }

  /** Returns the outcome that counts, which is the first. */
  public Object putIfAbsent(VmClass from, int key, Object outcome) {
    Object earlier = get(from, key);
    if (earlier == null)
      earlier =
          byClass.computeIfAbsent(from, _ -> new ConcurrentHashMap<>()).putIfAbsent(key, outcome);
    return earlier != null ? earlier : outcome;
  }

  void forget(Set<VmClass> unloaded) {
    for (VmClass type : unloaded) byClass.remove(type);
  }
}
