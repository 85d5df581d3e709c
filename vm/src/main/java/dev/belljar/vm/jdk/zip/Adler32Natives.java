package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** RFC 1950: the low half sums the bytes, and the high half sums the low half after each. */
@NativesOf("java/util/zip/Adler32")
final class Adler32Natives {
  private static final int MODULUS = 65521;

  private Adler32Natives() {}

  @Native(descriptor = "(II)I")
  static int update(int adler, int value) {
    return resume(adler, new byte[] {(byte) value});
  }

  @Native
  static int updateBytes(GuestThread thread, int adler, Handle array, int offset, int length) {
    return sum(thread, adler, GuestBytes.of(thread, array, offset, length));
  }

  @Native
  static int updateByteBuffer(GuestThread thread, int adler, long address, int offset, int length) {
    return sum(thread, adler, GuestBytes.at(thread, address + offset, length));
  }

  private static int sum(GuestThread thread, int start, GuestBytes data) {
    Prices.spendOnElements(thread, data.length());
    int adler = start;
    for (int done = 0; done < data.length(); thread.poll()) {
      int count = Math.min(data.length() - done, Transfers.CHUNK);
      adler = resume(adler, data.copy(done, count));
      done += count;
    }
    return adler;
  }

  private static int resume(int adler, byte[] chunk) {
    long low = adler & 0xFFFF;
    long high = Integer.toUnsignedLong(adler) >> 16;
    for (byte value : chunk) {
      low += value & 0xFF;
      high += low;
    }
    return (int) (high % MODULUS << 16 | low % MODULUS);
  }
}
