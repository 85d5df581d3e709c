package dev.belljar.vm.jdk.io;

import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.OpenDirectory;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.ByteBuffer;

/**
 * Moves bytes between a guest and a descriptor. They pass through host buffers of bounded size, so
 * a blocked call holds up neither a collection nor the release of the isolate's memory.
 */
public final class Transfers {
  /** Holds any datagram whole. */
  public static final int CHUNK = 64 << 10;

  /** In place of a position: the descriptor's own, which advances. */
  public static final long CURRENT = -1;

  private Transfers() {}

  /** What a guest's {@code FileDescriptor} refers to. */
  public static Descriptor descriptor(GuestThread thread, Handle fd) throws PosixException {
    return thread.isolate().host().descriptors().get(fd.getInt("fd"));
  }

  /** Only a file has a position. */
  public static OpenFile seekable(Descriptor descriptor) throws PosixException {
    if (descriptor instanceof OpenFile file) {
      return file;
    }
    throw new PosixException(descriptor instanceof OpenDirectory ? Errno.EISDIR : Errno.ESPIPE);
  }

  /** Returns as {@link Descriptor#read} does. A regular file fills the target if it can. */
  public static int read(GuestThread thread, Descriptor source, GuestBytes target, long position)
      throws PosixException {

    int done = 0;
    while (done < target.length()) {
      int wanted = Math.min(target.length() - done, CHUNK);
      ByteBuffer chunk = thread.transferBuffer(wanted);
      int count = readChunk(thread, source, chunk, advance(position, done));
      if (count < 0) {
        return done > 0 ? done : count;
      }
      target.set(done, chunk, count);
      done += count;
      if (count < wanted || !(source instanceof OpenFile file && file.isRegular())) {
        break;
      }
    }
    return done;
  }

  /** Returns as {@link Descriptor#write} does. A descriptor that blocks takes everything. */
  public static int write(GuestThread thread, Descriptor target, GuestBytes source, long position)
      throws PosixException {
    int done = 0;
    do {
      int size = Math.min(source.length() - done, CHUNK);
      ByteBuffer chunk = thread.transferBuffer(size);
      source.get(done, chunk, size);
      int count = writeChunk(thread, target, chunk, advance(position, done));
      if (count < 0) {
        return done > 0 ? done : count;
      }
      done += count;
    } while (done < source.length());
    return done;
  }

  public static int readChunk(GuestThread thread, Descriptor source, ByteBuffer into, long position)
      throws PosixException {
    if (source instanceof OpenFile file) {
      FileMappings.of(thread).beforeRead(thread, file, position, into.remaining());
    }
    try (var _ = thread.blocking()) {
      return position == CURRENT ? source.read(into) : seekable(source).readAt(into, position);
    }
  }

  public static int writeChunk(
      GuestThread thread, Descriptor target, ByteBuffer from, long position) throws PosixException {
    int count;
    try (var _ = thread.blocking()) {
      count = position == CURRENT ? target.write(from) : seekable(target).writeAt(from, position);
    }
    if (target instanceof OpenFile file) {
      FileMappings.of(thread).afterWrite(file, position, from, count);
    }
    return count;
  }

  private static long advance(long position, int count) {
    return position == CURRENT ? CURRENT : position + count;
  }

  public static GuestException ioException(GuestThread thread, PosixException failure) {
    return thread.raise("java/io/IOException", failure.reason());
  }
}
