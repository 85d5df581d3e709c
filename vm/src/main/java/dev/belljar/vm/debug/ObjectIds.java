package dev.belljar.vm.debug;

import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.registry.Registry;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Monitors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The numbers by which one debugger knows objects. A class has the number of its mirror, since its
 * own id is used again once it is unloaded. No method here reaches a safepoint.
 */
final class ObjectIds {
  private static final int FIRST_SWEEP = 1024;

  private static final class Entry {
    final long id;
    final int hash;
    final HostRoots.Root weak;
    HostRoots.@Nullable Root strong;

    /** How often the debugger has been sent the id, and has not disposed of it. */
    long uses;

    /** How often it has disabled the object's collection. */
    int holds;

    Entry(long id, int hash, HostRoots.Root weak) {
      this.id = id;
      this.hash = hash;
      this.weak = weak;
    }
  }

  private final Registry registry;
  private final Map<Long, Entry> byId = new HashMap<>();
  private final Map<Integer, List<Entry>> byHash = new HashMap<>();

  /** What a debugger has seen while threads were suspended stays alive until they all run again. */
  private final Set<Entry> pinned = new HashSet<>();

  private long lastId;
  private int nextSweep = FIRST_SWEEP;

  ObjectIds(Registry registry) {
    this.registry = registry;
  }

  synchronized long idOf(GuestThread current, @Ref int object, boolean pins) {
    if (object == 0) return 0;
    if (byId.size() >= nextSweep) sweep();
    Entry entry = entryOf(object, Monitors.identityHash(current, object));
    entry.uses++;
    if (pins && pinned.add(entry)) adjust(current, entry);
    return entry.id;
  }

  private Entry entryOf(@Ref int object, int hash) {
    List<Entry> alike = byHash.computeIfAbsent(hash, _ -> new ArrayList<>(1));
    for (Entry each : alike) if (each.weak.get() == object) return each;
    Entry entry = new Entry(++lastId, hash, registry.weakRoots().add(object));
    alike.add(entry);
    byId.put(entry.id, entry);
    return entry;
  }

  private void sweep() {
    for (Entry each : List.copyOf(byId.values())) if (each.weak.get() == 0) remove(each);
    nextSweep = Math.max(FIRST_SWEEP, 2 * byId.size());
  }

  private void remove(Entry entry) {
    byId.remove(entry.id);
    pinned.remove(entry);
    byHash.computeIfPresent(
        entry.hash, (_, alike) -> alike.remove(entry) && alike.isEmpty() ? null : alike);
    entry.weak.clear();
    if (entry.strong != null) entry.strong.clear();
  }

  /** Null if the id is unknown, or its object has been collected. The guest may be given it. */
  synchronized @Ref int objectOf(GuestThread current, long id) {
    return byId.get(id) instanceof Entry entry ? Barrier.keepAlive(current, entry.weak.get()) : 0;
  }

  synchronized boolean isCollected(long id) {
    return !(byId.get(id) instanceof Entry entry) || entry.weak.get() == 0;
  }

  /** Adds to the count of {@link Entry#holds}. */
  synchronized void hold(GuestThread current, long id, int change) {
    Entry entry = byId.get(id);
    if (entry == null) return;
    entry.holds = Math.max(0, entry.holds + change);
    adjust(current, entry);
  }

  synchronized void unpinAll(GuestThread current) {
    List<Entry> all = List.copyOf(pinned);
    pinned.clear();
    for (Entry each : all) adjust(current, each);
  }

  private void adjust(GuestThread current, Entry entry) {
    boolean isKept = entry.holds > 0 || pinned.contains(entry);
    int object = isKept ? Barrier.keepAlive(current, entry.weak.get()) : 0;
    if (entry.strong == null) entry.strong = registry.strongRoots().add(object);
    else entry.strong.set(object);
  }

  synchronized void dispose(long id, int uses) {
    Entry entry = byId.get(id);
    if (entry != null && (entry.uses -= uses) <= 0) remove(entry);
  }

  synchronized void clear() {
    for (Entry each : List.copyOf(byId.values())) remove(each);
  }
}
