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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

  /** Whether an object of the class is reachable. This one stops the world by itself. */
  static boolean exist(GuestThread thread, VmClass type) {
    boolean[] found = {false};
    try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
      thread.isolate().collector().collectFull(thread);
      thread
          .isolate()
          .heap()
          .forEachObject(object -> found[0] |= thread.classOf(object).isSubtypeOf(type));
    }
    return found[0];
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
   * Places added fields behind those of the class and of all its subclasses. So no field moves,
   * which old code could not follow, and an added one has a single offset like any other.
   */
  static void makeRoom(GuestThread thread, List<Revisions.Proposal> proposals) {
    Map<VmClass, ClassLayout> layouts = new HashMap<>();
    String className = "";
    for (Revisions.Proposal proposal : proposals) {
      VmField[] added =
          proposal.addedFields().stream()
              .filter(field -> !field.isStatic())
              .toArray(VmField[]::new);
      if (added.length == 0) continue;
      className = proposal.revision().name();
      List<VmClass> family = subtypesOf(thread, List.of(proposal.revision().subject()));
      int start = 0;
      for (VmClass type : family)
        start = Math.max(start, layouts.getOrDefault(type, type.layout()).fieldsEnd());
      for (VmClass type : family) {
        ClassLayout larger = layouts.getOrDefault(type, type.layout()).with(added, start);
        if (larger.fieldsEnd() > Layout.MAX_FIELD_OFFSET)
          throw new Refusal(className, "its objects would be too large");
        layouts.put(type, larger);
      }
    }
    if (!layouts.isEmpty() && !thread.isolate().collector().enlarge(thread, layouts))
      throw new Refusal(
          className, "the heap has no room to copy its objects with their new fields");
  }
}
