package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

@NativesOf("java/io/RandomAccessFile")
final class RandomAccessFileNatives {
  // The bits of the mode that RandomAccessFile passes.
  private static final int READ_ONLY = 1;
  private static final int SYNC = 4;
  private static final int SYNC_DATA = 8;

  private RandomAccessFileNatives() {}

  @Native
  static void open0(GuestThread thread, Handle self, Handle name, int mode) {
    int sync =
        (mode & SYNC) != 0 ? OpenFlags.SYNC : (mode & SYNC_DATA) != 0 ? OpenFlags.SYNC_DATA : 0;
    int flags =
        (mode & READ_ONLY) != 0
            ? OpenFlags.READ_ONLY
            : OpenFlags.READ_WRITE | OpenFlags.CREATE | sync;
    FileStreamNatives.open(thread, self, name, flags);
  }

  @Native
  static void write0(GuestThread thread, Handle self, int value) {
    FileStreamNatives.writeByte(thread, self, value);
  }

  @Native
  static void writeBytes0(GuestThread thread, Handle self, Handle array, int offset, int length) {
    FileStreamNatives.writeAll(thread, self, array, offset, length);
  }

  @Native
  static void seek0(GuestThread thread, Handle self, long position) {
    Transfers.withFile(
        thread, FileStreamNatives.numberOf(thread, self), file -> file.seek(position));
  }

  @Native
  static void setLength0(GuestThread thread, Handle self, long length) {
    Transfers.withFile(
        thread,
        FileStreamNatives.numberOf(thread, self),
        file -> {
          long position = file.position();
          file.setSize(length);
          if (position > length) file.seek(length);
        });
  }
}
