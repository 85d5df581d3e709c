package dev.belljar.vm.host;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The host process's standard input. */
final class InheritedInput extends InheritedStream {
  private final FileInputStream stream =
      new FileInputStream(FileDescriptor.in) {
        @Override
        public void close() {}
      };

  private final HelperThreads helpers;

  InheritedInput(HelperThreads helpers) {
    this.helpers = helpers;
  }

  @Override
  FileChannel open() {
    return stream.getChannel();
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    if (Thread.currentThread().isVirtual()) return readOnHelper(into);
    try {
      return await(into);
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  /** A virtual thread would block one of the few threads that carry all the others. */
  private int readOnHelper(ByteBuffer into) throws PosixException {
    ByteBuffer own = ByteBuffer.allocate(into.remaining());
    int count = helpers.call(() -> await(own));
    into.put(own.flip());
    return count;
  }

  private int await(ByteBuffer into) throws IOException {
    int count;
    while ((count = channel().read(into)) == 0 && into.hasRemaining()) pause();
    return count;
  }

  @Override
  public long available() throws PosixException {
    try {
      return stream.available();
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }
}
