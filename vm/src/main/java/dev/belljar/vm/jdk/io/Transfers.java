package dev.belljar.vm.jdk.io;

import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;

/**
 * Moves bytes between a guest and a descriptor. The system gets the guest's own bytes where it can.
 * An array may move while its thread is blocked, so then they pass through the thread's buffer.
 */
public final class Transfers {
  /** How much a native handles between two safepoints, if it has to copy it. */
  public static final int CHUNK = GuestThread.TRANSFER_SIZE;

  /** No signal ends a transfer with a regular file, so a longer one would delay a kill. */
  public static final int LONGEST_CALL = 4 << 20;

  /** Something to do with an open file. */
  public interface FileCall {
    long on(OpenFile file) throws PosixException;
  }

  /** See {@link FileCall}. */
  public interface FileAction {
    void on(OpenFile file) throws PosixException;
  }

  private Transfers() {}

  /** The caller closes the descriptor. */
  public static Descriptor use(GuestThread thread, int fd) throws PosixException {
    return thread.isolate().host().descriptors().use(fd);
  }

  /** Makes a call that may block. Only a file has a position, a size or locks. */
  public static long onFile(GuestThread thread, int fd, FileCall call) {
    try (var _ = thread.blocking();
        Descriptor descriptor = use(thread, fd)) {
      return call.on(descriptor.as(OpenFile.class, Errno.ESPIPE));
    } catch (PosixException e) {
      throw ioException(thread, e);
    }
  }

  /** See {@link #onFile}. */
  public static void withFile(GuestThread thread, int fd, FileAction action) {
    onFile(
        thread,
        fd,
        file -> {
          action.on(file);
          return 0;
        });
  }

  /** What has no size is empty, as a pipe is. */
  public static long size(GuestThread thread, int fd) {
    try (Descriptor descriptor = use(thread, fd)) {
      OpenFile file = descriptor.asOrNull(OpenFile.class);
      return file == null ? 0 : file.size();
    } catch (PosixException e) {
      throw ioException(thread, e);
    }
  }

  public static int available(GuestThread thread, int fd) {
    try (var _ = thread.blocking();
        Descriptor descriptor = use(thread, fd)) {
      return Math.clamp(descriptor.available(), 0, Integer.MAX_VALUE);
    } catch (PosixException e) {
      throw ioException(thread, e);
    }
  }

  public static void close(GuestThread thread, int fd) {
    try (var _ = thread.blocking()) {
      if (fd != -1) thread.isolate().host().descriptors().close(fd);
    } catch (PosixException e) {
      throw ioException(thread, e);
    }
  }

  /** Returns zero at the end. A regular file fills the target if it can. */
  public static int read(GuestThread thread, Descriptor source, GuestBytes target, long position)
      throws PosixException {
    int done = 0;
    while (true) {
      int count = readOnce(thread, source, target, done, advance(position, done));
      Prices.spendOnElements(thread, count);
      done += count;
      if (count < LONGEST_CALL || done == target.length() || !isRegularFile(source)) return done;
      thread.poll();
    }
  }

  private static int readOnce(
      GuestThread thread, Descriptor source, GuestBytes target, int done, long position)
      throws PosixException {
    int wanted = Math.min(target.length() - done, LONGEST_CALL);
    if (thread.isolate().isDeterministic() && OpenFile.isRandomDevice(source)) {
      for (int i = 0; i < wanted; i++)
        Raw.UNSAFE.putByte(target.pointer(done + i, 1), (byte) thread.isolate().entropy());
      return wanted;
    }
    if (!source.mayBlock()) return source.read(target.pointer(done, wanted), wanted, position);
    boolean isDirect = target.areFixed(thread);
    long pointer = isDirect ? target.pointer(done, wanted) : thread.transferBuffer();
    int count;
    try (var _ = thread.blocking()) {
      count = source.read(pointer, isDirect ? wanted : Math.min(wanted, CHUNK), position);
    }
    if (!isDirect) Raw.UNSAFE.copyMemory(pointer, target.pointer(done, count), count);
    return count;
  }

  /** Writes all that the target takes without failing. It fails only if that is nothing. */
  public static int write(GuestThread thread, Descriptor target, GuestBytes source, long position)
      throws PosixException {
    Prices.spendOnElements(thread, source.length());
    int done = writeOnce(thread, target, source, 0, position);
    try {
      while (done < source.length()) {
        thread.poll();
        done += writeOnce(thread, target, source, done, advance(position, done));
      }
    } catch (PosixException _) {
      // The next write meets it again.
    }
    return done;
  }

  /** For a stream, which has no way to report a short write. */
  static void writeFully(GuestThread thread, Descriptor target, GuestBytes source)
      throws PosixException {
    Prices.spendOnElements(thread, source.length());
    for (int done = 0; done < source.length(); thread.poll())
      done += writeOnce(thread, target, source, done, Descriptor.CURRENT);
  }

  private static int writeOnce(
      GuestThread thread, Descriptor target, GuestBytes source, int done, long position)
      throws PosixException {
    int size = Math.min(source.length() - done, LONGEST_CALL);
    long pointer = source.pointer(done, size);
    if (!target.mayBlock()) return target.write(pointer, size, position);
    if (!source.areFixed(thread)) {
      size = Math.min(size, CHUNK);
      Raw.UNSAFE.copyMemory(pointer, thread.transferBuffer(), size);
      pointer = thread.transferBuffer();
    }
    try (var _ = thread.blocking()) {
      return target.write(pointer, size, position);
    }
  }

  /**
   * Copies until the count is reached or the source ends, and returns how much it copied. With a
   * position in the source, it also stops when the target takes no more.
   */
  public static long copy(
      GuestThread thread, int fromFd, long fromPosition, int toFd, long toPosition, long count)
      throws PosixException {
    long buffer = thread.transferBuffer();
    long done = 0;
    try (var _ = thread.blocking();
        Descriptor from = use(thread, fromFd);
        Descriptor to = use(thread, toFd)) {
      while (done < count) {
        thread.isolate().host().calls().checkNotCancelled();
        int size =
            from.read(buffer, (int) Math.min(count - done, CHUNK), advance(fromPosition, done));
        if (size == 0) break;
        for (long start = done; done < start + size; )
          done +=
              to.write(
                  buffer + done - start, (int) (start + size - done), advance(toPosition, done));
      }
    } catch (PosixException e) {
      if (done == 0 || fromPosition == Descriptor.CURRENT) throw e;
    }
    Prices.spendOnElements(thread, done);
    return done;
  }

  public static boolean isRegularFile(Descriptor descriptor) {
    OpenFile file = descriptor.asOrNull(OpenFile.class);
    return file != null && file.isRegularFile();
  }

  private static long advance(long position, long count) {
    return position == Descriptor.CURRENT ? position : position + count;
  }

  /** A name from a string of any length. One that is cut here is still too long for the system. */
  public static CString name(GuestThread thread, Handle string) {
    return CString.of(Strings.readStart(thread, string.nonNull(), CString.MAX_PATH));
  }

  /** Like {@link #name}, from a {@code byte[]}. */
  public static CString name(Handle bytes) {
    return CString.of(bytes.bytes(0, Math.min(bytes.length(), CString.MAX_PATH)));
  }

  public static GuestException ioException(GuestThread thread, PosixException failure) {
    return thread.raise("java/io/IOException", failure.reason());
  }
}
