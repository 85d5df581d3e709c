package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.runtime.Waiting;

/**
 * Reads and writes that the JDK would copy through a temporary direct buffer, for the sake of C
 * code that needs a pointer. We can reach a guest's array as it is. That saves a copy, and some
 * sixty methods that would have to warm up.
 */
@NativesOf({"sun/nio/ch/IOUtil", "sun/nio/ch/NioSocketImpl", "sun/nio/ch/FileChannelImpl"})
final class BufferTransfers {
  private static final String IO_UTIL = "sun/nio/ch/IOUtil";
  private static final String UTIL = "sun/nio/ch/Util";
  private static final String TRANSFER =
      "(Ljava/io/FileDescriptor;Ljava/nio/ByteBuffer;JZZILsun/nio/ch/NativeDispatcher;)I";

  private static final String OF_CHANNEL = "(Ljava/nio/ByteBuffer;)I";

  private BufferTransfers() {}

  @Native
  static int tryRead(
      GuestThread thread, @Ref int socket, Handle fd, Handle array, int offset, int length) {
    return DispatcherNatives.read(
        thread, fd.getInt("fd"), GuestBytes.of(thread, array, offset, length), Descriptor.CURRENT);
  }

  @Native
  static int tryWrite(
      GuestThread thread, @Ref int socket, Handle fd, Handle array, int offset, int length) {
    return DispatcherNatives.write(
        thread, fd.getInt("fd"), GuestBytes.of(thread, array, offset, length), Descriptor.CURRENT);
  }

  @Native(descriptor = TRANSFER)
  static int read(
      GuestThread thread,
      Handle fd,
      Handle buffer,
      long position,
      boolean unbuffered,
      boolean async,
      int alignment) {
    if (buffer.getBoolean("isReadOnly"))
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "Read-only buffer");
    if (unbuffered) checkAligned(thread, buffer, alignment);
    return transfer(thread, fd.getInt("fd"), buffer, position, async, /* reads= */ true);
  }

  @Native(descriptor = TRANSFER)
  static int write(
      GuestThread thread,
      Handle fd,
      Handle buffer,
      long position,
      boolean unbuffered,
      boolean async,
      int alignment) {
    if (unbuffered) checkAligned(thread, buffer, alignment);
    return transfer(thread, fd.getInt("fd"), buffer, position, async, /* reads= */ false);
  }

  @Native(name = "read", descriptor = OF_CHANNEL)
  static int readChannel(GuestThread thread, Handle channel, Handle buffer) {
    return transferOfChannel(thread, channel, buffer, /* reads= */ true);
  }

  @Native(name = "write", descriptor = OF_CHANNEL)
  static int writeChannel(GuestThread thread, Handle channel, Handle buffer) {
    return transferOfChannel(thread, channel, buffer, /* reads= */ false);
  }

  /**
   * A regular file never blocks for long, so a thread need not sign in to be woken from it. The
   * JDK's own code takes all other cases.
   */
  private static int transferOfChannel(
      GuestThread thread, Handle channel, Handle buffer, boolean reads) {
    if (isPlain(thread, channel, buffer, reads)) {
      try (Descriptor file = Transfers.use(thread, channel.getObject("fd").getInt("fd"))) {
        if (Transfers.isRegularFile(file))
          return transferOfFile(thread, channel, file, buffer, reads);
      } catch (PosixException closed) {
        // The JDK has the right exception for that.
      }
    }
    return (int) channel.call(reads ? "implRead" : "implWrite", OF_CHANNEL, buffer);
  }

  private static int transferOfFile(
      GuestThread thread, Handle channel, Descriptor file, Handle buffer, boolean reads) {
    try (var _ = Monitors.holding(thread, channel.getObject("positionLock"))) {
      // Read after the descriptor, whose number may be another file's once the channel is closed.
      if (!channel.getBoolean("closed"))
        return transfer(thread, file, buffer, Descriptor.CURRENT, false, reads);
    } catch (GuestException e) {
      if (!channel.getBoolean("closed")) throw e;
      thread.takeException();
      throw thread.raise(
          Calls.construct(thread, "java/nio/channels/AsynchronousCloseException", "()V"));
    }
    return (int) channel.call(reads ? "implRead" : "implWrite", OF_CHANNEL, buffer);
  }

  private static boolean isPlain(GuestThread thread, Handle channel, Handle buffer, boolean reads) {
    return !buffer.isNull()
        && !(reads && buffer.getBoolean("isReadOnly"))
        && channel.getBoolean(reads ? "readable" : "writable")
        && !channel.getBoolean("direct")
        && !Waiting.isInterrupted(thread);
  }

  private static int transfer(
      GuestThread thread, int fd, Handle buffer, long position, boolean async, boolean reads) {
    try (Descriptor descriptor = Transfers.use(thread, fd)) {
      return transfer(thread, descriptor, buffer, position, async, reads);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  private static int transfer(
      GuestThread thread,
      Descriptor fd,
      Handle buffer,
      long position,
      boolean async,
      boolean reads) {
    int start = buffer.getInt("position");
    int length = buffer.getInt("limit") - start;
    if (length <= 0) return 0;
    int array = buffer.getInt("hb");
    GuestBytes bytes =
        array != 0
            ? GuestBytes.of(thread, thread.handle(array), buffer.getInt("offset") + start, length)
            : GuestBytes.at(thread, buffer.getLong("address") + start, length);
    // A buffer that views a memory segment keeps its arena from closing meanwhile.
    boolean inArena = array == 0 && buffer.getInt("segment") != 0;
    if (inArena)
      Calls.jdkStatic(thread, IO_UTIL, "acquireScope", "(Ljava/nio/ByteBuffer;Z)V", buffer, async);
    int count;
    try {
      count =
          reads
              ? DispatcherNatives.read(thread, fd, bytes, position)
              : DispatcherNatives.write(thread, fd, bytes, position);
    } catch (GuestException e) {
      Handle failure = thread.handle(thread.takeException());
      if (inArena) releaseArena(thread, buffer);
      throw thread.raise(failure);
    }
    if (inArena) releaseArena(thread, buffer);
    if (count > 0) buffer.put("position", start + count);
    return count;
  }

  private static void releaseArena(GuestThread thread, Handle buffer) {
    Calls.jdkStatic(thread, IO_UTIL, "releaseScope", "(Ljava/nio/ByteBuffer;)V", buffer);
  }

  /** For a file that was opened to go past the system's cache. */
  private static void checkAligned(GuestThread thread, Handle buffer, int alignment) {
    int start = buffer.getInt("position");
    if (buffer.getInt("hb") == 0)
      Calls.jdkStatic(
          thread,
          UTIL,
          "checkBufferPositionAligned",
          "(Ljava/nio/ByteBuffer;II)V",
          buffer,
          start,
          alignment);
    Calls.jdkStatic(
        thread,
        UTIL,
        "checkRemainingBufferSizeAligned",
        "(II)V",
        buffer.getInt("limit") - start,
        alignment);
  }
}
