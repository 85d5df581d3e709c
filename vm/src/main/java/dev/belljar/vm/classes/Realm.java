package dev.belljar.vm.classes;

import org.jspecify.annotations.Nullable;

/**
 * Who shares a class: every isolate of an engine, those made from one snapshot, or one alone. A
 * class may remember a link to another only if all who share it would resolve the link alike.
 */
public final class Realm {
  private final @Nullable Realm parent;

  public Realm(@Nullable Realm parent) {
    this.parent = parent;
  }

  public boolean isEngineWide() {
    return parent == null;
  }

  /** Whether everyone who has this realm's classes also has the other's. */
  public boolean sees(Realm other) {
    for (Realm realm = this; realm != null; realm = realm.parent) if (realm == other) return true;
    return false;
  }
}
