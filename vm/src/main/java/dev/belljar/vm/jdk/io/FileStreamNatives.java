package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.OpenDirectory;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.OpenFlags;
import dev.belljar.vm.host.PathBytes;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.ByteBuffer;
import java.util.Objects;

/** What the three kinds of file stream have in common. Each keeps its descriptor in {@code fd}. */
@NativesOf({"java/io/FileInputStream", "java/io/FileOutputStream", "java/io/RandomAccessFile"})
final class FileStreamNatives {
  private FileStreamNatives() {}

  @Native
  static int read0(GuestThread thread, Handle self) {
    ByteBuffer one = ByteBuffer.allocate(1);
    try {
      return Transfers.readChunk(thread, descriptorOf(thread, self), one, Transfers.CURRENT) < 1
          ? -1
          : one.get(0) & 0xFF;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native(name = {"readBytes", "readBytes0"})
  static int readBytes(GuestThread thread, Handle self, Handle array, int offset, int length) {
    GuestBytes target = GuestBytes.of(thread, array, offset, length);
    try {
      return length == 0
          ? 0
          : Transfers.read(thread, descriptorOf(thread, self), target, Transfers.CURRENT);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native(name = {"position0", "getFilePointer"})
  static long position(GuestThread thread, Handle self) {
    try {
      return Transfers.seekable(descriptorOf(thread, self)).position();
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static long length0(GuestThread thread, Handle self) {
    try {
      return descriptorOf(thread, self) instanceof OpenFile file ? file.size() : 0;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  static void writeByte(GuestThread thread, Handle self, int value) {
    try {
      Transfers.writeChunk(
          thread,
          descriptorOf(thread, self),
          ByteBuffer.wrap(new byte[] {(byte) value}),
          Transfers.CURRENT);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  static void writeAll(GuestThread thread, Handle self, Handle array, int offset, int length) {
    GuestBytes source = GuestBytes.of(thread, array, offset, length);
    try {
      if (length > 0) {
        Transfers.write(thread, descriptorOf(thread, self), source, Transfers.CURRENT);
      }
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  static void open(GuestThread thread, Handle self, String name, int flags) {
    Host host = thread.isolate().host();
    int fd;
    try (var _ = thread.blocking()) {
      if (name.isEmpty()) {
        throw new PosixException(Errno.ENOENT);
      }
      fd = host.files().open(PathBytes.toPath(name), flags, 0666);
      if (host.descriptors().get(fd) instanceof OpenDirectory) {
        host.descriptors().close(fd);
        throw new PosixException(Errno.EISDIR);
      }
    } catch (PosixException e) {
      throw thread.raise("java/io/FileNotFoundException", name + " (" + e.reason() + ")");
    }
    Handle descriptor = fileDescriptorOf(thread, self);
    descriptor.put("fd", fd);
    descriptor.put("append", OpenFlags.has(flags, OpenFlags.APPEND));
  }

  static Descriptor descriptorOf(GuestThread thread, Handle stream) throws PosixException {
    Handle fd = fileDescriptorOf(thread, stream);
    if (fd.getInt("fd") == -1) {
      throw thread.raise("java/io/IOException", "Stream Closed");
    }
    return Transfers.descriptor(thread, fd);
  }

  /** Looked up in the JDK's class, since a subclass may have a field of the same name. */
  private static Handle fileDescriptorOf(GuestThread thread, Handle stream) {
    VmClass type = stream.type();
    while (!type.realm().isEngineWide()) {
      type = Objects.requireNonNull(type.superclass());
    }
    return thread.handle((int) stream.get(type.field("fd")));
  }
}
