package dev.belljar.vm.swap;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds and enlarges the live objects that a swap concerns. The world must be stopped. */
final class Instances {
  private Instances() {}

  /** The objects in which a field of the JDK's holds the mirror of a class. */
  static List<Handle> referringTo(GuestThread thread, VmClass type, VmField field) {
    int mirror = Mirrors.existing(thread, type);
    List<Handle> found = new ArrayList<>();
    if (mirror == 0 || Mirrors.existing(thread, field.holder()) == 0) return found;
    thread
        .isolate()
        .heap()
        .forEachObject(
            object -> {
              if (thread.classOf(object).extendsClass(field.holder())
                  && thread.memory.getInt(Layout.address(object) + field.offset()) == mirror)
                found.add(thread.handle(object));
            });
    return found;
  }

  /** The objects of exactly these classes, for each that has any. */
  static Map<VmClass, List<Handle>> of(GuestThread thread, Set<VmClass> types) {
    Map<VmClass, List<Handle>> found = new LinkedHashMap<>();
    if (types.isEmpty()) return found;
    thread
        .isolate()
        .heap()
        .forEachObject(
            object -> {
              VmClass type = thread.classOf(object);
              if (types.contains(type))
                found.computeIfAbsent(type, _ -> new ArrayList<>()).add(thread.handle(object));
            });
    return found;
  }

  /** The classes and interfaces of this isolate's own that are, or inherit from, one of these. */
  static List<VmClass> subtypesOf(GuestThread thread, Collection<VmClass> types) {
    List<VmClass> found = thread.classes.known();
    found.removeIf(
        each ->
            !each.hasFile()
                || each.isRevision()
                || !thread.isolate().owns(each)
                || types.stream().noneMatch(each::isSubtypeOf));
    return found;
  }

  /**
   * Places added fields behind those of the class and of all its subclasses. So no field moves, and
   * an added one has a single offset like any other.
   */
  static void makeRoom(GuestThread thread, List<Revisions.Proposal> proposals) {
    Map<VmClass, ClassLayout> layouts = new HashMap<>();
    for (Revisions.Proposal proposal : proposals) {
      VmField[] added =
          proposal.addedFields().stream()
              .filter(field -> !field.isStatic())
              .toArray(VmField[]::new);
      if (added.length == 0) continue;
      List<VmClass> family = subtypesOf(thread, List.of(proposal.revision().subject()));
      int start = 0;
      for (VmClass type : family)
        start = Math.max(start, layouts.getOrDefault(type, type.layout()).fieldsEnd());
      for (VmClass type : family) {
        ClassLayout larger = layouts.getOrDefault(type, type.layout()).with(added, start);
        if (larger.fieldsEnd() > Layout.MAX_FIELD_OFFSET)
          throw new Refusal(type.name(), "its objects would be too large");
        layouts.put(type, larger);
      }
    }
    enlarge(thread, layouts);
  }

  static void enlarge(GuestThread thread, Map<VmClass, ClassLayout> layouts) {
    if (layouts.isEmpty() || thread.isolate().collector().enlarge(thread, layouts)) return;
    throw new Refusal(
        Collections.min(layouts.keySet(), Comparator.comparingInt(VmClass::id)).name(),
        "the heap has no room to copy its objects with their new fields");
  }
}
