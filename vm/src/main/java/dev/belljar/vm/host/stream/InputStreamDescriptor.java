package dev.belljar.vm.host.stream;

import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** An embedder's stream for standard input. */
public final class InputStreamDescriptor extends Descriptor {
  private static final int MAX_READ = 64 << 10;

  private final InputStream stream;
  private final HelperThreads helpers;

  public InputStreamDescriptor(InputStream stream, HelperThreads helpers) {
    this.stream = stream;
    this.helpers = helpers;
  }

  @Override
  public int read(long pointer, int length, long position) throws PosixException {
    if (position != CURRENT) throw new PosixException(Errno.ESPIPE);
    // A helper gets a buffer of its own, since it may still write to it once it is abandoned.
    byte[] bytes = new byte[Math.min(length, MAX_READ)];
    int count =
        stream instanceof ByteArrayInputStream memory
            ? memory.read(bytes, 0, bytes.length)
            : helpers.call(() -> stream.read(bytes));
    count = Math.clamp(count, 0, bytes.length);
    Raw.copy(bytes, pointer, count);
    return count;
  }

  @Override
  public long available() throws PosixException {
    return stream instanceof ByteArrayInputStream memory
        ? memory.available()
        : helpers.call(stream::available);
  }

  @Override
  public boolean mayBlock() {
    return !(stream instanceof ByteArrayInputStream);
  }
}
