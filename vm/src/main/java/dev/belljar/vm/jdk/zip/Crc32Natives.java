package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.zip.CRC32;

@NativesOf("java/util/zip/CRC32")
final class Crc32Natives {
  private static final int POLYNOMIAL = 0xEDB88320;

  private Crc32Natives() {}

  @Native(descriptor = "(II)I")
  static int update(int crc, int value) {
    int register = ~crc ^ (value & 0xFF);
    for (int bit = 0; bit < Byte.SIZE; bit++) {
      register = (register >>> 1) ^ (POLYNOMIAL & -(register & 1));
    }
    return ~register;
  }

  @Native
  static int updateBytes0(GuestThread thread, int crc, Handle array, int offset, int length) {
    return sum(thread, crc, GuestBytes.of(thread, array, offset, length));
  }

  @Native
  static int updateByteBuffer0(GuestThread thread, int crc, long address, int offset, int length) {
    return sum(thread, crc, GuestBytes.at(thread, address + offset, length));
  }

  private static int sum(GuestThread thread, int start, GuestBytes data) {
    Prices.spendOnElements(thread, data.length());
    int crc = start;
    for (int done = 0; done < data.length(); thread.poll()) {
      byte[] chunk = data.copy(done, Math.min(data.length() - done, Transfers.CHUNK));
      crc = resume(crc, chunk);
      done += chunk.length;
    }
    return crc;
  }

  /**
   * The host's CRC always starts at zero. Starting elsewhere equals XORing the first four bytes.
   */
  private static int resume(int crc, byte[] chunk) {
    if (chunk.length < Integer.BYTES) {
      int result = crc;
      for (byte value : chunk) {
        result = update(result, value);
      }
      return result;
    }
    for (int i = 0; i < Integer.BYTES; i++) {
      chunk[i] ^= (byte) (crc >>> (Byte.SIZE * i));
    }
    CRC32 checksum = new CRC32();
    checksum.update(chunk);
    return (int) checksum.getValue();
  }
}
