package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;

/** One end of a pipe, or both: an {@code eventfd} is a pipe that is read where it is written. */
class PipeEnds extends Selectable {
  private final Pipe pipe;
  private final boolean reads;
  private final boolean writes;

  PipeEnds(HostNetwork network, Pipe pipe, boolean reads, boolean writes) {
    super(network);
    this.pipe = pipe;
    this.reads = reads;
    this.writes = writes;
  }

  static Pipe newPipe() throws PosixException {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().configureBlocking(false);
      pipe.sink().configureBlocking(false);
      return pipe;
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  @Override
  SelectableChannel channel() {
    return reads ? pipe.source() : pipe.sink();
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    return reads ? readFrom(pipe.source(), into) : super.read(into);
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    return writes ? writeTo(pipe.sink(), from) : super.write(from);
  }

  @Override
  public void close() {
    super.close();
    if (writes) {
      closeQuietly(pipe.sink());
    }
  }
}
