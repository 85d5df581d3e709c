// unrepeatable: processes
import static java.nio.channels.FileChannel.MapMode.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;

/** Who sees whose writes to a mapped file. */
public class Mappings {
  public static void main(String[] args) throws Exception {
    Path file = Files.write(Files.createTempFile("mappings", null), new byte[20_000]);
    try (var reading = FileChannel.open(file);
        var writing = FileChannel.open(file, READ, WRITE)) {
      MappedByteBuffer first = reading.map(READ_ONLY, 5000, 100);
      MappedByteBuffer whole = writing.map(READ_WRITE, 0, 20_000);
      MappedByteBuffer part = writing.map(READ_WRITE, 5001, 10_000);
      whole.put(5002, (byte) 1);
      part.put(2, (byte) 2);
      System.out.println(
          "mappings: " + first.get(2) + part.get(1) + first.get(3) + whole.get(5003));

      ByteBuffer own = writing.map(PRIVATE, 5000, 100).put(2, (byte) 9);
      System.out.println("private: " + own.get(2) + own.get(3) + whole.get(5002));

      writing.write(ByteBuffer.wrap(new byte[] {3}), 5004);
      System.out.println("channel: " + first.get(4) + Files.readAllBytes(file)[5002]);

      try (Arena arena = Arena.ofConfined()) {
        MemorySegment segment = writing.map(READ_WRITE, 0, 6000, arena);
        segment.set(ValueLayout.JAVA_BYTE, 5005, (byte) 4);
        reading.read(segment.asSlice(5006, 1).asByteBuffer(), 5004);
      }
      whole.put(0, (byte) 5);
      System.out.println(
          "after unmapping one: " + first.get(5) + first.get(6) + Files.readAllBytes(file)[0]);

      whole.put(1, (byte) 'a');
      String script =
          "head -c2 $0 | tail -c1; printf b | dd of=$0 bs=1 seek=5007 conv=notrunc status=none";
      Process child = new ProcessBuilder("sh", "-c", script, file.toString()).start();
      child.waitFor();
      System.out.println("child: " + (char) child.getInputStream().read() + (char) first.get(7));

      script =
          "read go; printf c | dd of=$0 bs=1 seek=5008 conv=notrunc status=none; echo; read stop";
      child = new ProcessBuilder("sh", "-c", script, file.toString()).start();
      child.outputWriter().append('\n').flush();
      child.getInputStream().read();
      try (FileLock lock = writing.lock()) {
        System.out.println("under a lock: " + (char) first.get(8));
      }
      child.getOutputStream().close();

      whole.put(19_000, (byte) 6);
      writing.truncate(18_000);
      MappedByteBuffer grown = writing.map(READ_WRITE, 0, 4 << 20);
      grown.put(5009, (byte) 7).put(3 << 20, (byte) 8);
      grown.force();
      System.out.println(
          "grown: " + whole.get(19_000) + grown.get(19_000) + grown.get(5002) + first.get(9));
      System.out.println(Files.readAllBytes(file)[3 << 20]);
    } finally {
      Files.delete(file);
    }
  }
}
