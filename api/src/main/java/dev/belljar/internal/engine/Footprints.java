package dev.belljar.internal.engine;

/** What a guest's memory costs the host. {@code docs/security.md} has the same figures. */
public final class Footprints {
  /** The collector needs a reserve to copy into. */
  private static final double PER_HEAP_BYTE = 1.4;

  /** Each frame of the guest's stands on frames of the host's. */
  private static final double PER_STACK_BYTE = 34;

  /** A class is kept parsed, decoded, linked and profiled. */
  private static final double PER_METADATA_BYTE = 10;

  private static final long JDK_DIRECT_MEMORY = 8 << 20;
  private static final long TABLES = 256 << 10;

  private Footprints() {}

  // The sums are doubles, so that limits near Long.MAX_VALUE saturate.

  public static long inHostHeap(long classMetadata, long output) {
    return (long) (TABLES + PER_METADATA_BYTE * classMetadata + output);
  }

  public static long outsideHostHeap(long heap, long directMemory, long stacks) {
    return (long)
        (PER_HEAP_BYTE * heap + directMemory + JDK_DIRECT_MEMORY + PER_STACK_BYTE * stacks);
  }
}
