package dev.belljar.vm.gc.work;

import dev.belljar.vm.memory.Ref;

/** A share of a trace, which any worker may take. */
public sealed interface Packet {
  /** Objects that have been reached, and are yet to be scanned. */
  @SuppressWarnings("ArrayRecordComponent") // Packets are never compared.
  record Unscanned(@Ref int[] objects) implements Packet {}

  /** Consecutive slots, such as those of part of a long array. */
  record Slots(long start, long end) implements Packet {}
}
