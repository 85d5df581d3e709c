package dev.belljar.vm.host.stream;

import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** An embedder's stream for standard output or error. */
public final class OutputStreamDescriptor extends Descriptor {
  public static final OutputStream DISCARD = OutputStream.nullOutputStream();

  private static final int MAX_WRITE = 64 << 10;

  private final OutputStream stream;
  private final HelperThreads helpers;

  public OutputStreamDescriptor(OutputStream stream, HelperThreads helpers) {
    this.stream = stream;
    this.helpers = helpers;
  }

  @Override
  public int write(long pointer, int length, long position) throws PosixException {
    if (position != CURRENT) throw new PosixException(Errno.ESPIPE);
    if (stream.equals(DISCARD)) return length;
    // A helper gets bytes of its own, since it may still read them once it is abandoned.
    byte[] bytes = new byte[Math.min(length, MAX_WRITE)];
    Raw.copy(pointer, bytes, bytes.length);
    if (!(stream instanceof ByteArrayOutputStream memory)) return helpers.call(() -> send(bytes));
    memory.write(bytes, 0, bytes.length);
    return bytes.length;
  }

  private int send(byte[] bytes) throws IOException {
    stream.write(bytes, 0, bytes.length);
    stream.flush();
    return bytes.length;
  }

  @Override
  public boolean mayBlock() {
    return !(stream instanceof ByteArrayOutputStream);
  }
}
