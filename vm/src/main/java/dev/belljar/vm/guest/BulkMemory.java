package dev.belljar.vm.guest;

import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/**
 * Copies and fills of any size, in chunks with a safepoint between them, so that a gigabyte delays
 * neither a collection nor a kill. A place is an object, or null for raw memory, and an offset.
 */
public final class BulkMemory {
  /** A multiple of every element size, so that no element is split. */
  public static final int CHUNK = 1 << 20;

  private BulkMemory() {}

  /** The ranges may overlap. Objects may move unless the length is at most {@link #CHUNK}. */
  public static void copy(
      GuestThread thread,
      @Ref int from,
      long fromOffset,
      @Ref int to,
      long toOffset,
      long length,
      boolean references) {
    if (length > CHUNK)
      copyInChunks(
          thread, thread.handle(from), fromOffset, thread.handle(to), toOffset, length, references);
    else if (length > 0)
      copyChunk(
          thread,
          Layout.address(from) + fromOffset,
          Layout.address(to) + toOffset,
          length,
          references);
  }

  private static void copyInChunks(
      GuestThread thread,
      Handle from,
      long fromOffset,
      Handle to,
      long toOffset,
      long length,
      boolean references) {
    boolean backwards = from.ref() == to.ref() && fromOffset < toOffset;
    for (long done = 0; done < length; done += CHUNK) {
      long size = Math.min(CHUNK, length - done);
      long start = backwards ? length - done - size : done;
      copyChunk(
          thread,
          Layout.address(from.ref()) + fromOffset + start,
          Layout.address(to.ref()) + toOffset + start,
          size,
          references);
      thread.poll();
    }
  }

  private static void copyChunk(
      GuestThread thread, long from, long to, long length, boolean references) {
    long slots = thread.memory.pointer(to, length);
    if (references) Barrier.beforeStores(thread, slots, length);
    thread.memory.copy(from, to, length);
    if (references) Barrier.afterStores(thread, slots, length);
  }

  public static void fill(GuestThread thread, Handle object, long offset, long length, byte value) {
    for (long done = 0; done < length; done += CHUNK) {
      thread.memory.fill(
          Layout.address(object.ref()) + offset + done, Math.min(CHUNK, length - done), value);
      thread.poll();
    }
  }
}
