package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/**
 * The coverage of each pixel of a tile, in a guest's {@code byte[]}.
 *
 * @param bytes null if all pixels are covered
 */
record Mask(GuestThread thread, Handle bytes, int offset, int stride, Box tile) {
  Mask {
    long last =
        offset + (tile.bottom() - 1L - tile.top()) * stride + (tile.right() - 1L - tile.left());
    if (!bytes.isNull() && !tile.isEmpty() && (offset < 0 || stride < 0 || last >= bytes.length()))
      throw thread.raise("java/lang/ArrayIndexOutOfBoundsException", "alpha tile array");
  }

  int coverage(int x, int y) {
    return bytes.isNull() ? Argb.FULL : thread.memory.getByte(addressOf(x, y)) & Argb.FULL;
  }

  void fill(int y, int from, int to, int coverage) {
    thread.memory.fill(addressOf(from, y), to - from, (byte) coverage);
  }

  private long addressOf(int x, int y) {
    return Layout.element(bytes.ref(), offset + (y - tile.top()) * stride + x - tile.left(), 0);
  }
}
