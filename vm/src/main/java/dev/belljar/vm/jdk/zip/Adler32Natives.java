package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.zip.Adler32;

@NativesOf("java/util/zip/Adler32")
final class Adler32Natives {
  private static final HostChecksum HOST = HostChecksum.of(Adler32::new, "adler");

  private Adler32Natives() {}

  @Native(descriptor = "(II)I")
  static int update(int adler, int value) {
    return HOST.update(adler, value);
  }

  @Native
  static int updateBytes(GuestThread thread, int adler, Handle array, int offset, int length) {
    return HOST.update(thread, adler, GuestBytes.of(thread, array, offset, length));
  }

  @Native
  static int updateByteBuffer(GuestThread thread, int adler, long address, int offset, int length) {
    return HOST.update(thread, adler, GuestBytes.at(thread, address + offset, length));
  }
}
