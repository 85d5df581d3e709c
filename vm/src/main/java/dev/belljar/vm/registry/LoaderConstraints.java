package dev.belljar.vm.registry;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The groups of loaders that must agree on a class name (JVMS 5.3.4). {@link Loaders} guards it.
 */
final class LoaderConstraints {
  private static final class Group {
    final Set<Integer> loaderIds = new HashSet<>();

    /** Null until one of the loaders has a class of the name. */
    @Nullable VmClass type;
  }

  private final Map<String, List<Group>> groups = new HashMap<>();

  /** The snapshot's constraints. Those on a name are copied when it first comes up. */
  private final @Nullable LoaderConstraints inherited;

  private final ClassTable classes;

  LoaderConstraints(@Nullable LoaderConstraints inherited, ClassTable classes) {
    this.classes = classes;
    this.inherited = inherited;
  }

  boolean isEmpty() {
    return groups.isEmpty() && (inherited == null || inherited.isEmpty());
  }

  boolean add(
      String name,
      Loader first,
      @Nullable VmClass ofFirst,
      Loader second,
      @Nullable VmClass ofSecond) {
    // A loader never changes its answer, so two that have answered need no record.
    if (ofFirst != null && ofSecond != null) return ofFirst == ofSecond;
    Group one = groupOf(name, first, ofFirst);
    Group other = groupOf(name, second, ofSecond);
    if (one == other) return true;
    if (one.type != null && other.type != null && one.type != other.type) return false;
    if (one.loaderIds.size() < other.loaderIds.size()) merge(name, one, other);
    else merge(name, other, one);
    return true;
  }

  private void merge(String name, Group from, Group into) {
    if (into.type == null) into.type = from.type;
    into.loaderIds.addAll(from.loaderIds);
    Objects.requireNonNull(groups.get(name)).remove(from);
  }

  /**
   * The class that the loader must have for this one's name. If none is fixed yet, this one becomes
   * it.
   */
  VmClass settle(Loader loader, VmClass type) {
    Group group = find(type.name(), loader);
    if (group == null) return type;
    if (group.type == null) group.type = type;
    return group.type;
  }

  private Group groupOf(String name, Loader loader, @Nullable VmClass loaded) {
    Group group = find(name, loader);
    if (group == null) {
      group = new Group();
      group.loaderIds.add(loader.id);
      groups.computeIfAbsent(name, _ -> new ArrayList<>()).add(group);
    }
    if (group.type == null) group.type = loaded;
    return group;
  }

  private @Nullable Group find(String name, Loader loader) {
    if (!groups.containsKey(name)) inherit(name);
    for (Group group : groups.getOrDefault(name, List.of()))
      if (group.loaderIds.contains(loader.id)) return group;
    return null;
  }

  private void inherit(String name) {
    LoaderConstraints source = inherited;
    while (source != null && !source.groups.containsKey(name)) source = source.inherited;
    if (source == null) return;
    List<Group> copies = new ArrayList<>();
    for (Group group : source.groups.getOrDefault(name, List.of())) {
      Group copy = new Group();
      copy.loaderIds.addAll(group.loaderIds);
      // By id, because the isolate may have its own copy of the class.
      copy.type = group.type == null ? null : classes.get(group.type.id());
      copies.add(copy);
    }
    groups.put(name, copies);
  }

  void forget(BitSet deadLoaders, Set<VmClass> unloaded) {
    if (deadLoaders.isEmpty()) return;
    for (List<Group> ofName : groups.values()) {
      for (Group group : ofName) {
        group.loaderIds.removeIf(deadLoaders::get);
        if (group.type != null && unloaded.contains(group.type)) group.type = null;
      }
      ofName.removeIf(group -> group.loaderIds.size() < 2);
    }
    groups.values().removeIf(List::isEmpty);
  }
}
