package dev.belljar.vm.memory;

import dev.belljar.vm.posix.PosixException;
import java.util.ArrayList;
import java.util.List;

/**
 * A run of a frozen block's bytes, which lie in part of an array. The rest of the block is zero.
 */
public record Extent(long address, byte[] array, int offset, int length) {
  private static final int LONGEST = 1 << 30;

  /**
   * @param ranges starts and ends in turn
   */
  public static List<Extent> copy(Memory memory, long[] ranges) {
    List<Extent> extents = new ArrayList<>();
    for (int i = 0; i < ranges.length; i += 2) {
      for (long start = ranges[i]; start < ranges[i + 1]; start += LONGEST) {
        int length = (int) Math.min(ranges[i + 1] - start, LONGEST);
        extents.add(new Extent(start, memory.read(start, length), 0, length));
      }
    }
    return extents;
  }

  /** A new block with this content, for which every page of it has to be touched. */
  public static Block fill(List<Extent> extents, long size) throws PosixException {
    Block block = Block.zeroed(size);
    for (Extent each : extents)
      block.memory().write(each.address, each.array, each.offset, each.length);
    return block;
  }
}
