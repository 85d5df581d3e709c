package dev.belljar.vm.gc;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.nio.ByteBuffer;

/**
 * What a frozen heap holds on the host side. With the first {@link #end} bytes of its block, this
 * is enough to make any number of heaps like it. Immutable.
 */
public final class HeapImage {
  public static final HeapImage EMPTY =
      new HeapImage(Geometry.HEAP_START, 0, new long[0], new long[0]);

  private final long frozenTop;
  private final @Ref int pendingReferences;
  private final long[] starts;

  /** The address and then the size of each raw allocation, in ascending order. */
  final long[] rawAllocations;

  public HeapImage(
      long frozenTop, @Ref int pendingReferences, long[] starts, long[] rawAllocations) {
    this.frozenTop = frozenTop;
    this.pendingReferences = pendingReferences;
    this.starts = starts;
    this.rawAllocations = rawAllocations;
  }

  /**
   * The length of the block's prefix that belongs to the image: whole pages, most of the first 16
   * MiB of which are zero. A block that is restored must be zero from here on.
   */
  public long end() {
    return endAfter(frozenTop);
  }

  /** Frozen space shares no card and no page with the next. */
  public static long endAfter(long frozenTop) {
    return Geometry.pageAligned(frozenTop + Geometry.PAGE - 1);
  }

  public @Ref int pendingReferences() {
    return pendingReferences;
  }

  /** A bit for each word of frozen space, set where an object starts. Not to be changed. */
  public long[] starts() {
    return starts;
  }

  /** The bytes of a restored heap that are taken from the start. */
  public long frozenBytes() {
    return end() - Geometry.HEAP_START;
  }

  public byte[] toBytes() {
    int head = Long.BYTES + 3 * Integer.BYTES;
    ByteBuffer out =
        ByteBuffer.allocate(head + (starts.length + rawAllocations.length) * Long.BYTES);
    out.putLong(frozenTop).putInt(pendingReferences);
    out.putInt(starts.length).putInt(rawAllocations.length);
    out.asLongBuffer().put(starts).put(rawAllocations);
    return out.array();
  }

  /** The bytes must be intact: unlike the block's, they are trusted. */
  public static HeapImage fromBytes(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    HeapImage image =
        new HeapImage(in.getLong(), in.getInt(), new long[in.getInt()], new long[in.getInt()]);
    in.asLongBuffer().get(image.starts).get(image.rawAllocations);
    return image;
  }

  /** The start and end of each part of the block that may be other than zero. */
  public long[] ranges(int classIdLimit) {
    int count = rawAllocations.length;
    long rawEnd =
        count == 0 ? Layout.FIRST_FREE : rawAllocations[count - 2] + rawAllocations[count - 1];
    long slotsEnd = Layout.mirrorSlot(Math.min(classIdLimit, Layout.MAX_CLASSES));
    return new long[] {
      Layout.CLASS_SLOTS, slotsEnd, Layout.FIRST_FREE, rawEnd, Geometry.HEAP_START, frozenTop
    };
  }
}
