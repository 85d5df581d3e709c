package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.zip.CRC32;

/** {@code java.util.zip.CRC32}. */
@NativesOf("java/util/zip/CRC32")
public final class Crc32Natives {
  private static final HostChecksum HOST = HostChecksum.of(CRC32::new, "crc");

  private Crc32Natives() {}

  @Native(descriptor = "(II)I", leaf = true, pure = true)
  public static int update(int crc, int value) {
    return HOST.update(crc, value);
  }

  @Native
  static int updateBytes0(GuestThread thread, int crc, Handle array, int offset, int length) {
    return HOST.update(thread, crc, GuestBytes.of(thread, array, offset, length));
  }

  @Native
  static int updateByteBuffer0(GuestThread thread, int crc, long address, int offset, int length) {
    return HOST.update(thread, crc, GuestBytes.at(thread, address + offset, length));
  }
}
