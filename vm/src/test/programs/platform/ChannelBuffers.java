// unrepeatable: pipes
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.Callable;

/** Each kind of buffer, and each reason to refuse one, on a file and on a pipe. */
public class ChannelBuffers {
  public static void main(String[] args) throws Exception {
    Path file = Files.writeString(Files.createTempFile("buffers", null), "0123456789".repeat(9));
    Pipe pipe = Pipe.open();
    Arena arena = Arena.ofShared();
    ByteBuffer[] buffers = {
      ByteBuffer.allocate(9).slice(2, 5).position(1),
      ByteBuffer.allocateDirect(9).slice(2, 5).position(1),
      arena.allocate(9).asSlice(3, 4).asByteBuffer(),
      MemorySegment.ofArray(new byte[9]).asSlice(3, 4).asByteBuffer(),
      ByteBuffer.wrap("-fixed".getBytes()).position(1).slice().asReadOnlyBuffer(),
      ByteBuffer.allocate(0)
    };
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      for (ByteBuffer buffer : buffers) {
        show(() -> channel.read(buffer.mark()) + " " + buffer + " at " + channel.position());
        show(() -> channel.write(buffer.reset()) + " " + pipe.sink().write(buffer.reset()));
      }
      ByteBuffer piped = ByteBuffer.allocate(99);
      System.out.println(new String(piped.array(), 0, pipe.source().read(piped)));
      arena.close();
      show(() -> channel.read(buffers[2].clear()));
      show(() -> channel.read((ByteBuffer) null));
      show(() -> channel.position(500).read(piped));
      Thread.currentThread().interrupt();
      show(() -> channel.read(piped));
      System.out.println(Thread.interrupted() + " " + channel.isOpen());
      show(() -> channel.write(piped));
    }
    show(() -> FileChannel.open(file).write(ByteBuffer.allocate(1)));
    show(() -> FileChannel.open(file, WRITE).read(ByteBuffer.allocate(1)));
    System.out.println(Files.readString(file));
    Files.delete(file);
  }

  static void show(Callable<Object> action) {
    try {
      System.out.println(action.call());
    } catch (Exception e) {
      System.out.println(e.getClass());
    }
  }
}
