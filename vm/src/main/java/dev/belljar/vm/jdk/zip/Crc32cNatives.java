package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.zip.CRC32C;

/** These replace bytecode, as HotSpot's intrinsics do. */
@NativesOf("java/util/zip/CRC32C")
final class Crc32cNatives {
  private static final HostChecksum HOST = HostChecksum.of(CRC32C::new, "crc");

  private Crc32cNatives() {}

  @Native
  static int updateBytes(GuestThread thread, int crc, Handle array, int from, int to) {
    return HOST.update(thread, crc, GuestBytes.of(thread, array, from, to - from));
  }

  @Native
  static int updateDirectByteBuffer(GuestThread thread, int crc, long address, int from, int to) {
    return HOST.update(thread, crc, GuestBytes.at(thread, address + from, to - from));
  }
}
