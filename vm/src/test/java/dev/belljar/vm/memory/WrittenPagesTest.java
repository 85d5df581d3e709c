package dev.belljar.vm.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WrittenPagesTest {
  private static final int LENGTH = 8 * Pages.SIZE;
  private static final long BLOCK_SIZE = 1 << 24;

  @Test
  void onlyWhatTwoSamplesChangeIsUsual() throws Exception {
    WrittenPages pages = new WrittenPages(new long[] {Pages.SIZE, LENGTH});
    try (Block pristine = Block.zeroed(BLOCK_SIZE)) {
      for (int other : new int[] {2, 5}) {
        try (Block used = Block.zeroed(BLOCK_SIZE)) {
          used.memory().putInt(4L * Pages.SIZE - Integer.BYTES, 1);
          used.memory().putInt((long) other * Pages.SIZE, 1);
          for (int i = 0; i < WrittenPages.SAMPLE_PERIOD; i++)
            pages.learnFrom(used.memory(), pristine.memory());
        }
      }
    }
    assertArrayEquals(new long[] {3L * Pages.SIZE}, pages.usual());
  }

  @Test
  void pagesThatAreCopiedEarlyHoldTheSnapshotAlone() throws Exception {
    byte[] bytes = new byte[LENGTH];
    new Random(1).nextBytes(bytes);
    Extent extent = new Extent(Pages.SIZE, bytes, 0, LENGTH);
    try (FrozenBlock frozen = new FrozenBlock(List.of(extent), Pages.SIZE + LENGTH, null)) {
      for (int i = 0; i < 3 * WrittenPages.SAMPLE_PERIOD; i++) {
        try (Block block = frozen.map(BLOCK_SIZE)) {
          assertArrayEquals(bytes, block.memory().read(Pages.SIZE, LENGTH));
          block.memory().putInt(2L * Pages.SIZE, i);
        }
      }
    }
  }
}
