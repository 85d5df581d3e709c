package dev.belljar.vm.classes;

import dev.belljar.vm.memory.Memory;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Who shares a class: every isolate of an engine, those made from one snapshot, or one alone. A
 * class may remember a link to another only if all who share it would resolve the link alike.
 */
public final class Realm {
  private final @Nullable Realm parent;

  /** Of the engine's realm: that of the snapshot which all its isolates descend from. */
  private volatile @Nullable Realm common;

  private volatile @Nullable Memory frozen;

  private volatile boolean inherited;
  private volatile @Nullable BiPredicate<VmClass, VmClass> settled;

  public Realm(@Nullable Realm parent) {
    this.parent = parent;
    if (parent != null) parent.inherited = true;
  }

  /** Whether its classes are a snapshot's, from which isolates have been made. */
  public boolean isSnapshot() {
    return inherited && parent != null;
  }

  /** Whether its classes are neither the engine's nor those of the snapshot of the booted JDK. */
  boolean isDerived() {
    return parent != null && !parent.isEngineWide();
  }

  public boolean isEngineWide() {
    return parent == null;
  }

  /** Whether everyone who has this realm's classes also has the other's. */
  public boolean sees(Realm other) {
    for (Realm realm = this; realm != null; realm = realm.parent) if (realm == other) return true;
    return other == common;
  }

  /** A promise that from now on everyone who has this realm's classes also has the other's. */
  public void include(Realm other) {
    common = other;
  }

  /** The memory that all who have this realm's classes started with, or null if there is none. */
  public @Nullable Memory frozenMemory() {
    return frozen;
  }

  /** The memory must stay mapped and unchanged while any isolate has this realm's classes. */
  public void setFrozen(Memory memory) {
    frozen = memory;
  }

  /** Tells, by the snapshot's state, whether a class of this realm is sure to resolve another. */
  public void setSettled(BiPredicate<VmClass, VmClass> test) {
    settled = test;
  }

  boolean isSettled(VmClass from, VmClass to) {
    BiPredicate<VmClass, VmClass> test = settled;
    return test == null || test.test(from, to);
  }
}
