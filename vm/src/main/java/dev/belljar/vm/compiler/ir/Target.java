package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * What compiled code may assume of the memory that it runs in.
 *
 * @param only the isolate's block, if the code will never run in another
 * @param isEmbeddable whether the code may run on an embedder's thread, whose host stack is small
 * @param hasReadGuard whether every such block has a {@linkplain Memory#hasReadGuard read guard}
 * @param marksFromSnapshot whether some such block has a collector that needs {@link
 *     Barrier#beforeStore}
 */
public record Target(
    @Nullable Memory only, boolean isEmbeddable, boolean hasReadGuard, boolean marksFromSnapshot) {
  /** What allows the best code, and holds until an isolate comes that needs more. */
  public static final Target IDEAL = new Target(null, true, true, false);

  /** For code that must run in one more block. */
  public Target including(Memory memory, Collector collector) {
    return new Target(
        null,
        true,
        hasReadGuard && memory.hasReadGuard(),
        marksFromSnapshot || collector.marksFromSnapshot());
  }

  /** Whether code for this target would do for the other too. */
  public boolean serves(Target other) {
    return (!hasReadGuard || other.hasReadGuard) && (marksFromSnapshot || !other.marksFromSnapshot);
  }

  public Target onlyFor(Memory memory, boolean embeddable) {
    return new Target(memory, embeddable, hasReadGuard, marksFromSnapshot);
  }

  /** Whether every reference leads into the block, which then has 32 GiB. */
  public boolean holdsAllReferences() {
    return only != null && only.size() >>> Layout.WORD_SHIFT == 1L << Integer.SIZE;
  }
}
