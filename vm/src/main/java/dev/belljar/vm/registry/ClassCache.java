package dev.belljar.vm.registry;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedCollection;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The classes that an engine's isolates have defined, by content. An isolate that makes an equal
 * {@link Definition} gets the same class, with its profile and its compiled code.
 *
 * <p>A class stays while any {@link ClassLease} holds it. After that it leaves when its room is
 * needed, or when many isolates have come and gone without it. Those that only one isolate has ever
 * used go first.
 */
public final class ClassCache {
  /** How many isolates may pass without using a class: one that was used once, and any other. */
  private static final int PATIENCE_WITH_NEWCOMERS = 512;

  private static final int PATIENCE = 4096;

  /**
   * An isolate may define equal classes more than once, and each must be a class of its own.
   *
   * @param twin how many equal classes the isolate has defined before
   */
  private record Key(Definition definition, int twin) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      return definition.bytes().compareTo(other.definition.bytes());
    }
  }

  private static final class Entry {
    final Key key;
    final VmClass type;
    final long cost;
    int holders;
    boolean isReused;
    long lastUse;

    Entry(Key key, VmClass type, long cost) {
      this.key = key;
      this.type = type;
      this.cost = cost;
    }
  }

  private final ClassTable table;
  private final long capacity;
  private final GuardTable guards = new GuardTable();
  private final Map<Key, Entry> byKey = new HashMap<>();
  private final Map<VmClass, Entry> byClass = new HashMap<>();

  /** The files that have passed the format checks. */
  private final Map<ClassBytes, ClassFile> files = new ConcurrentHashMap<>();

  // For each of those, one form in which a jar has it, in both directions.
  private final Map<ClassBytes, Inflation> byDeflated = new ConcurrentHashMap<>();
  private final Map<ClassFile, ClassBytes> deflatedForms = new IdentityHashMap<>();

  // The entries that nobody holds, the longest idle first.
  private final SequencedSet<Entry> idleNewcomers = new LinkedHashSet<>();
  private final SequencedSet<Entry> idleReused = new LinkedHashSet<>();

  private long used;
  private long idleCost;
  private long endedLeases;

  /**
   * @param capacity in the bytes of metaspace that an isolate is charged for the same classes
   */
  public ClassCache(ClassTable table, long capacity) {
    this.table = table;
    this.capacity = capacity;
    CacheBudget.OF_HOST.add(this);
  }

  public GuardTable guards() {
    return guards;
  }

  long capacity() {
    return capacity;
  }

  /** What the classes cost that nobody holds. */
  public synchronized long idleCost() {
    return idleCost;
  }

  public synchronized int size() {
    return byClass.size();
  }

  /** The parsed form of a file that a cached class was made from. */
  public @Nullable ClassFile findParsed(byte[] bytes) {
    return capacity == 0 ? null : files.get(new ClassBytes(bytes));
  }

  /** Null unless this whole raw deflate stream is known to give a cached class. */
  public @Nullable Inflation findInflation(byte[] deflated) {
    return byDeflated.get(new ClassBytes(deflated));
  }

  /** Records an {@link Inflation}, if it gives a cached class. The caller must be sure of it. */
  public synchronized void noteInflation(byte[] deflated, byte[] inflated, int[] readAfter) {
    ClassFile file = findParsed(inflated);
    ClassBytes key = new ClassBytes(deflated);
    if (file != null && deflatedForms.putIfAbsent(file, key) == null)
      byDeflated.put(key, new Inflation(deflated, file.bytes(), readAfter));
  }

  /** Whether any isolate or snapshot has the class now. */
  public synchronized boolean isHeld(VmClass type) {
    Entry entry = byClass.get(type);
    return type.sharing().isPermanent() || (entry != null && entry.holders > 0);
  }

  synchronized @Nullable VmClass find(Definition definition, int twin) {
    Entry entry = byKey.get(new Key(definition, twin));
    return entry == null ? null : entry.type;
  }

  /** Makes room if it can. */
  synchronized boolean hasRoomFor(long cost) {
    evict(cost);
    return used + cost <= capacity;
  }

  /** Adds a class that the caller holds from then on. */
  synchronized VmClass add(Definition definition, int twin, ClassFile file, long cost) {
    Origin origin = new Origin(Sharing.CACHED, definition.loaderId(), definition.imageModule());
    VmClass type =
        table.defineCached(
            file, definition.hidden(), origin, definition.superclass(), definition.interfaces());
    type.setPresence(guards.newPresence(type));
    Entry entry = new Entry(new Key(definition, twin), type, cost);
    entry.holders = 1;
    byKey.put(entry.key, entry);
    byClass.put(type, entry);
    used += cost;
    noteParsed(entry);
    return type;
  }

  synchronized void hold(VmClass type) {
    Entry entry = Objects.requireNonNull(byClass.get(type));
    if (entry.holders++ == 0) {
      idleOf(entry).remove(entry);
      idleCost -= entry.cost;
    }
    entry.isReused = true;
    noteParsed(entry);
  }

  /** A hidden class's file may have been renamed, or spun without any check. */
  private void noteParsed(Entry entry) {
    if (!entry.type.isHidden())
      files.putIfAbsent(entry.key.definition().bytes(), entry.type.file());
  }

  /** Takes the classes of a lease that has ended, supertypes last so that they stay longest. */
  synchronized void release(SequencedCollection<VmClass> types) {
    endedLeases++;
    for (VmClass type : types) {
      Entry entry = Objects.requireNonNull(byClass.get(type));
      entry.lastUse = endedLeases;
      if (--entry.holders == 0) {
        idleOf(entry).add(entry);
        idleCost += entry.cost;
      }
    }
    evict(0);
  }

  private SequencedSet<Entry> idleOf(Entry entry) {
    return entry.isReused ? idleReused : idleNewcomers;
  }

  synchronized void evictIdle(long cost) {
    evict(capacity - used + cost);
  }

  private void evict(long wanted) {
    evict(idleNewcomers, PATIENCE_WITH_NEWCOMERS, wanted);
    evict(idleReused, PATIENCE, wanted);
  }

  private void evict(SequencedSet<Entry> idle, int patience, long wanted) {
    while (!idle.isEmpty()
        && (used + wanted > capacity || endedLeases - idle.getFirst().lastUse > patience)) {
      Entry entry = idle.removeFirst();
      byKey.remove(entry.key);
      byClass.remove(entry.type);
      ClassBytes deflated = deflatedForms.remove(files.remove(entry.key.definition().bytes()));
      if (deflated != null) byDeflated.remove(deflated);
      used -= entry.cost;
      idleCost -= entry.cost;
      guards.forget(entry.type);
      entry.type.discardCode();
      // The ids are free at once: every use that shared code makes of them is behind a guard.
      for (VmClass each = entry.type; each != null; each = each.existingArrayClass())
        table.remove(each);
    }
  }
}
