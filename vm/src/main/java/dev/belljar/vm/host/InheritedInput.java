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

  @Override
  FileChannel open() {
    return stream.getChannel();
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    try {
      int count;
      while ((count = channel().read(into)) == 0 && into.hasRemaining()) pause();
      return count;
    } catch (IOException e) {
      throw PosixException.of(e);
    }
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
