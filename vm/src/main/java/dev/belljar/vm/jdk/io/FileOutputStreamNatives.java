package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

@NativesOf("java/io/FileOutputStream")
final class FileOutputStreamNatives {
  private FileOutputStreamNatives() {}

  @Native
  static void open0(GuestThread thread, Handle self, Handle name, boolean append) {
    int flags =
        OpenFlags.WRITE_ONLY | OpenFlags.CREATE | (append ? OpenFlags.APPEND : OpenFlags.TRUNCATE);
    FileStreamNatives.open(thread, self, name, flags);
  }

  @Native(descriptor = "(IZ)V")
  static void write(GuestThread thread, Handle self, int value) {
    FileStreamNatives.writeByte(thread, self, value);
  }

  @Native
  static void writeBytes(GuestThread thread, Handle self, Handle array, int offset, int length) {
    FileStreamNatives.writeAll(thread, self, array, offset, length);
  }
}
