package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.OpenFlags;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

@NativesOf("java/io/FileInputStream")
final class FileInputStreamNatives {
  private FileInputStreamNatives() {}

  @Native
  static void open0(GuestThread thread, Handle self, String name) {
    FileStreamNatives.open(thread, self, name, OpenFlags.READ_ONLY);
  }

  @Native
  static long skip0(GuestThread thread, Handle self, long count) {
    try {
      OpenFile file = Transfers.seekable(FileStreamNatives.descriptorOf(thread, self));
      file.seek(file.position() + count);
      return count;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static int available0(GuestThread thread, Handle self) {
    try {
      Descriptor source = FileStreamNatives.descriptorOf(thread, self);
      try (var _ = thread.blocking()) {
        return Math.clamp(source.available(), 0, Integer.MAX_VALUE);
      }
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static boolean isRegularFile0(GuestThread thread, Handle self, Handle fd) {
    try {
      return Transfers.descriptor(thread, fd) instanceof OpenFile file && file.isRegular();
    } catch (PosixException e) {
      return false;
    }
  }
}
