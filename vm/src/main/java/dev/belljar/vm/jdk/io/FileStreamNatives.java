package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.Objects;

/** What the three kinds of file stream have in common. Each keeps its descriptor in {@code fd}. */
@NativesOf({"java/io/FileInputStream", "java/io/FileOutputStream", "java/io/RandomAccessFile"})
final class FileStreamNatives {
  private FileStreamNatives() {}

  @Native
  static int read0(GuestThread thread, Handle self) {
    long buffer = thread.transferBuffer();
    int fd = numberOf(thread, self);
    try (var _ = thread.blocking();
        Descriptor source = Transfers.use(thread, fd)) {
      return source.read(buffer, 1, Descriptor.CURRENT) == 0
          ? -1
          : Raw.UNSAFE.getByte(buffer) & 0xFF;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native(name = {"readBytes", "readBytes0"})
  static int readBytes(GuestThread thread, Handle self, Handle array, int offset, int length) {
    GuestBytes target = GuestBytes.of(thread, array, offset, length);
    if (length == 0) return 0;
    try (Descriptor source = Transfers.use(thread, numberOf(thread, self))) {
      int count = Transfers.read(thread, source, target, Descriptor.CURRENT);
      return count == 0 ? -1 : count;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native(name = {"position0", "getFilePointer"})
  static long position(GuestThread thread, Handle self) {
    return Transfers.onFile(thread, numberOf(thread, self), OpenFile::position);
  }

  @Native
  static long length0(GuestThread thread, Handle self) {
    return Transfers.size(thread, numberOf(thread, self));
  }

  static void writeByte(GuestThread thread, Handle self, int value) {
    long buffer = thread.transferBuffer();
    Raw.UNSAFE.putByte(buffer, (byte) value);
    int fd = numberOf(thread, self);
    try (var _ = thread.blocking();
        Descriptor target = Transfers.use(thread, fd)) {
      target.writeFully(buffer, 1);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  static void writeAll(GuestThread thread, Handle self, Handle array, int offset, int length) {
    GuestBytes source = GuestBytes.of(thread, array, offset, length);
    if (length == 0) return;
    try (Descriptor target = Transfers.use(thread, numberOf(thread, self))) {
      Transfers.writeFully(thread, target, source);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  static void open(GuestThread thread, Handle self, Handle name, int flags) {
    Host host = thread.isolate().host();
    CString path = Transfers.name(thread, name);
    int fd;
    try (var _ = thread.blocking()) {
      fd = host.files().open(GuestPath.of(path), flags, 0666);
      try (Descriptor opened = host.descriptors().use(fd)) {
        if (opened instanceof OpenFile file && file.isDirectory()) {
          host.descriptors().close(fd);
          throw new PosixException(Errno.EISDIR);
        }
      }
    } catch (PosixException e) {
      throw thread.raise(
          Calls.construct(
              thread,
              "java/io/FileNotFoundException",
              "(Ljava/lang/String;Ljava/lang/String;)V",
              name,
              e.reason()));
    }
    Handle descriptor = fileDescriptorOf(thread, self);
    descriptor.put("fd", fd);
    descriptor.put("append", OpenFlags.has(flags, OpenFlags.APPEND));
  }

  static int numberOf(GuestThread thread, Handle stream) {
    int fd = fileDescriptorOf(thread, stream).getInt("fd");
    if (fd == -1) throw thread.raise("java/io/IOException", "Stream Closed");
    return fd;
  }

  /** Looked up in the JDK's class, since a subclass may have a field of the same name. */
  private static Handle fileDescriptorOf(GuestThread thread, Handle stream) {
    VmClass type = stream.type();
    while (!type.isOfImage()) {
      type = Objects.requireNonNull(type.superclass());
    }
    return thread.handle((int) stream.get(type.field("fd")));
  }
}
