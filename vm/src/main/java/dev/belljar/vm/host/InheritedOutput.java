package dev.belljar.vm.host;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The host process's standard output or error. */
final class InheritedOutput extends InheritedStream {
  private final FileDescriptor descriptor;

  InheritedOutput(FileDescriptor descriptor) {
    this.descriptor = descriptor;
  }

  @Override
  FileChannel open() {
    return new FileOutputStream(descriptor) {
      @Override
      public void close() {}
    }.getChannel();
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    int count = from.remaining();
    try {
      while (from.hasRemaining()) if (channel().write(from) == 0) pause();
      return count;
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }
}
