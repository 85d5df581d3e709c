package dev.belljar.vm.registry;

import dev.belljar.vm.memory.Ref;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.IntUnaryOperator;

/**
 * References to guest objects that outlive a call. Each counts for as long as the host holds on to
 * it. They are no part of a snapshot.
 */
public final class HostRoots {
  /** Only a running thread may use the reference, and the collector keeps it up to date. */
  public static final class Root {
    private @Ref int reference;

    private Root(@Ref int reference) {
      this.reference = reference;
    }

    /** Null once the root was cleared, or its object died. */
    public @Ref int get() {
      return reference;
    }

    public void set(@Ref int other) {
      reference = other;
    }

    public void clear() {
      reference = 0;
    }
  }

  private final Set<Root> roots = Collections.newSetFromMap(new WeakHashMap<>());

  HostRoots() {}

  public synchronized Root add(@Ref int object) {
    Root root = new Root(object);
    roots.add(root);
    return root;
  }

  synchronized void update(IntUnaryOperator update) {
    for (Root root : roots)
      if (root.reference != 0) root.reference = update.applyAsInt(root.reference);
  }
}
