package dev.belljar.vm.gc;

import dev.belljar.vm.memory.Mutator;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the collector needs from the VM while the world is stopped. An update maps a reference to
 * its new value, and null to null. Each method may be called several times in one collection, and
 * must present each slot once per call.
 */
public interface Roots {
  void forEachMutator(Consumer<Mutator> action);

  void updateStrong(IntUnaryOperator update);

  /** Here the update returns null for an object that has died. */
  void updateWeak(IntUnaryOperator update);

  /**
   * References to loaders and modules. They are strong, except that a full collection asks the
   * {@link #classGraph} which of them to keep.
   */
  void updateClassOwners(IntUnaryOperator update);

  /** Null if nothing can be unloaded. */
  @Nullable ClassGraph classGraph();
}
