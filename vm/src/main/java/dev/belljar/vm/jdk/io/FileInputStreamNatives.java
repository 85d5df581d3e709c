package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

@NativesOf("java/io/FileInputStream")
final class FileInputStreamNatives {
  private FileInputStreamNatives() {}

  @Native
  static void open0(GuestThread thread, Handle self, Handle name) {
    FileStreamNatives.open(thread, self, name, OpenFlags.READ_ONLY);
  }

  @Native
  static long skip0(GuestThread thread, Handle self, long count) {
    Transfers.withFile(
        thread,
        FileStreamNatives.numberOf(thread, self),
        file -> file.seek(file.position() + count));
    return count;
  }

  @Native
  static int available0(GuestThread thread, Handle self) {
    return Transfers.available(thread, FileStreamNatives.numberOf(thread, self));
  }

  @Native
  static boolean isRegularFile0(GuestThread thread, Handle self, Handle fd) {
    try (Descriptor descriptor = Transfers.use(thread, fd.getInt("fd"))) {
      return Transfers.isRegularFile(descriptor);
    } catch (PosixException e) {
      return false;
    }
  }
}
