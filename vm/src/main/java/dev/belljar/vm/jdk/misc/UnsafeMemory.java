package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.guest.BulkMemory;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** Raw memory, which lies in the isolate's block like everything else, and bulk operations. */
@NativesOf(UnsafeNatives.UNSAFE)
final class UnsafeMemory {
  private UnsafeMemory() {}

  @Native
  static long allocateMemory0(GuestThread thread, @Ref int unsafe, long size) {
    return thread.isolate().heap().rawMemory().allocate(size);
  }

  @Native
  static long reallocateMemory0(GuestThread thread, @Ref int unsafe, long address, long size) {
    return thread.isolate().heap().rawMemory().reallocate(address, size);
  }

  @Native
  static void freeMemory0(GuestThread thread, @Ref int unsafe, long address) {
    thread.isolate().heap().rawMemory().free(address);
  }

  @Native
  static void setMemory0(
      GuestThread thread, @Ref int unsafe, Handle object, long offset, long length, byte value) {
    Prices.spendOnElements(thread, length);
    BulkMemory.fill(thread, object, offset, length, value);
  }

  @Native
  static void copyMemory0(
      GuestThread thread,
      @Ref int unsafe,
      @Ref int from,
      long fromOffset,
      @Ref int to,
      long toOffset,
      long length) {
    Prices.spendOnElements(thread, length);
    BulkMemory.copy(thread, from, fromOffset, to, toOffset, length, false);
  }

  @Native
  static void copySwapMemory0(
      GuestThread thread,
      @Ref int unsafe,
      Handle from,
      long fromOffset,
      Handle to,
      long toOffset,
      long length,
      long elementSize) {
    if (elementSize != Short.BYTES && elementSize != Integer.BYTES && elementSize != Long.BYTES)
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, null);
    Prices.spendOnElements(thread, length);
    BulkMemory.copy(thread, from.ref(), fromOffset, to.ref(), toOffset, length, false);
    Memory memory = thread.memory;
    for (long done = 0; done < length; done += elementSize) {
      long address = Layout.address(to.ref()) + toOffset + done;
      switch ((int) elementSize) {
        case Short.BYTES -> memory.putShort(address, Short.reverseBytes(memory.getShort(address)));
        case Integer.BYTES -> memory.putInt(address, Integer.reverseBytes(memory.getInt(address)));
        default -> memory.putLong(address, Long.reverseBytes(memory.getLong(address)));
      }
      if (done % BulkMemory.CHUNK == 0) thread.poll();
    }
  }
}
