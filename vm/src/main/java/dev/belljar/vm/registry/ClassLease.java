package dev.belljar.vm.registry;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * The cached classes that one isolate has defined, or that its snapshot has. They stay in the
 * cache, with their ids, until the isolate and every snapshot and isolate made from it have been
 * closed.
 *
 * <p>A lease keeps a class even after the isolate has unloaded it, and never gives it a second
 * time. So a guard that running code has seen to hold never comes to mean something else.
 */
public final class ClassLease {
  /** Further classes with equal definitions are private. */
  private static final int MAX_TWINS = 16;

  private final ClassCache cache;
  private final @Nullable ClassLease parent;

  // The cache's monitor guards these.
  private final SequencedSet<VmClass> held = new LinkedHashSet<>();
  private int users = 1;

  /** What the isolate may still add. One isolate must not be able to empty the cache. */
  private long allowance;

  private boolean sharesAll;

  /**
   * @param shares false for an isolate that keeps its classes private, so that it may change them
   */
  ClassLease(ClassCache cache, @Nullable ClassLease parent, boolean shares) {
    this.cache = cache;
    this.parent = parent;
    allowance = shares && cache.capacity() > 0 ? cache.capacity() / 2 : -1;
    if (parent != null) parent.retain();
  }

  public boolean shares() {
    return allowance >= 0;
  }

  /** Lifts all bounds, for an isolate that is to be frozen: its descendants share every class. */
  public void shareAll() {
    sharesAll = true;
  }

  /** The cached class for a definition, or null if the class has to be private. */
  public @Nullable VmClass acquire(Definition definition, ClassFile file, long cost) {
    if (!definition.mayBeShared()) return null;
    synchronized (cache) {
      for (int twin = 0; twin < MAX_TWINS || sharesAll; twin++) {
        VmClass type = cache.find(definition, twin);
        if (type != null && holds(type)) continue;
        if (type != null) {
          cache.hold(type);
        } else {
          if (!sharesAll && (cost > allowance || !cache.hasRoomFor(cost))) return null;
          type = cache.add(definition, twin, file, cost);
          allowance = Math.max(0, allowance - cost);
        }
        held.add(type);
        return type;
      }
      return null;
    }
  }

  private boolean holds(VmClass type) {
    return held.contains(type) || (parent != null && parent.holds(type));
  }

  /** Adds a user, who must call {@link #release}. */
  public void retain() {
    synchronized (cache) {
      if (users == 0) throw new IllegalStateException("The snapshot is closed");
      users++;
    }
  }

  public void release() {
    letGo();
    CacheBudget.OF_HOST.trim();
  }

  private void letGo() {
    synchronized (cache) {
      if (--users > 0) return;
      cache.release(held.reversed());
      held.clear();
      if (parent != null) parent.letGo();
    }
  }
}
