package dev.belljar.vm.classes;

import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Raw;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The guards that hold in one isolate. They are kept where no guest address reaches, because a
 * guest that could forge one would run the code of another isolate's classes.
 */
public final class HeldGuards {
  /** Read without a lock. A thread that misses a new guard only takes the slow path. */
  private @Nullable Guard[] bySlot = {};

  /** The names of the classes that a shared class has failed to resolve. */
  private final Set<String> failedNames = new HashSet<>();

  /** The base of the block that has a copy for compiled code. Zero for a snapshot's guards. */
  private long base;

  /** From now on the block has each guard's serial at its {@linkplain Guard#address address}. */
  public synchronized void copyTo(Memory block) {
    base = block.base();
    for (Guard guard : bySlot) if (guard != null) publish(guard, guard.serial);
  }

  private void publish(Guard guard, long serial) {
    if (base != 0) Raw.UNSAFE.putLongRelease(null, base + guard.address(), serial);
  }

  public boolean has(@Nullable Guard guard) {
    return guard == null || holds(guard);
  }

  /** The host must not inline this: it compiles the interpreter before any guard has been met. */
  private boolean holds(Guard guard) {
    if (guard == Guard.ALWAYS) return true;
    @Nullable Guard[] held = bySlot;
    return guard.slot < held.length && held[guard.slot] == guard;
  }

  /** Records that a guard holds. Returns false if this isolate must not rely on it even so. */
  public boolean add(Guard guard) {
    if (has(guard)) return true;
    synchronized (this) {
      if (failedNames.contains(guard.target().name())) return false;
      if (guard.slot >= bySlot.length)
        bySlot = Arrays.copyOf(bySlot, Math.max(64, Integer.highestOneBit(guard.slot) * 2));
      bySlot[guard.slot] = guard;
      publish(guard, guard.serial);
      return true;
    }
  }

  /**
   * JVMS 5.4.3: a reference that has failed must fail again, even if its class turns up later.
   * Shared code does not know of the failure, so it is never trusted with a class of this name.
   */
  public synchronized void noteFailure(String className) {
    failedNames.add(className);
  }

  /** Drops what held for unloaded classes and dead loaders. The world must be stopped. */
  public synchronized void forget(Set<VmClass> unloaded, BitSet deadLoaders) {
    for (int slot = 0; slot < bySlot.length; slot++) {
      Guard guard = bySlot[slot];
      if (guard != null && (deadLoaders.get(guard.loaderId) || unloaded.contains(guard.target()))) {
        bySlot[slot] = null;
        publish(guard, 0);
      }
    }
  }

  /** Starts with those of a snapshot, or with none. It comes before {@link #copyTo}. */
  void resetTo(HeldGuards frozen) {
    bySlot = frozen.bySlot.clone();
    failedNames.clear();
    failedNames.addAll(frozen.failedNames);
  }
}
