// stress: 400
// File channels: positions, vectors, transfers, locks, and mappings that agree with their files.
import static java.nio.file.StandardOpenOption.*;

import module java.base;

public class FileChannels {
  static Path root;

  public static void main(String[] args) throws Exception {
    root = Files.createTempDirectory("channels");
    Path file = root.resolve("data");
    try (var channel = FileChannel.open(file, CREATE, READ, WRITE)) {
      vectors(channel);
      transfers(channel);
      locks(channel, file);
      mappings(channel, file);
    }
    try (var channel = AsynchronousFileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE)) {
      show(
          "asynchronous",
          () ->
              channel.write(text("late"), 20_000).get()
                  + " "
                  + channel.size()
                  + " "
                  + channel.lock().get().isValid());
    }
    remove(root);
  }

  static void vectors(FileChannel channel) throws IOException {
    show("gather", () -> channel.write(new ByteBuffer[] {text("abc"), text(""), text("defgh")}));
    ByteBuffer[] parts = {
      ByteBuffer.allocateDirect(2), ByteBuffer.allocate(3), ByteBuffer.allocate(9)
    };
    show("scatter", () -> channel.position(0).read(parts) + " " + parts[1].get(0) + " " + parts[2]);
    show(
        "past the end",
        () ->
            channel.read(ByteBuffer.allocate(1), 99)
                + " "
                + channel.write(text("z"), 99)
                + " "
                + channel.position());
    show("truncate", () -> channel.truncate(6).position() + " " + channel.size());
  }

  static void transfers(FileChannel channel) throws IOException {
    try (var other = FileChannel.open(root.resolve("other"), CREATE, READ, WRITE)) {
      show("to", () -> channel.transferTo(1, 100, other) + " " + other.position());
      show("from", () -> other.transferFrom(channel.position(0), 5, 4) + " " + channel.position());
      show("result", () -> Files.readString(root.resolve("other")));
    }
  }

  static void locks(FileChannel channel, Path file) throws IOException {
    try (var second = FileChannel.open(file, READ, WRITE)) {
      FileLock lock = channel.lock(0, 10, false);
      show("overlap", second::tryLock);
      show("beside", () -> second.tryLock(10, 5, true));
      lock.release();
      show("released", () -> second.tryLock(0, 10, false));
    }
    show("whole", () -> channel.lock().size());
  }

  static void mappings(FileChannel channel, Path file) throws IOException {
    MappedByteBuffer small = channel.map(FileChannel.MapMode.READ_WRITE, 0, 5000);
    small.put(0, (byte) 'X').put(4999, (byte) 'Y');
    show("read sees mapping", () -> Files.readAllBytes(file)[4999] + " " + channel.size());
    channel.write(text("W"), 1);
    show("mapping sees write", () -> (char) small.get(1));
    small.put(2, (byte) 'V');
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment large = channel.map(FileChannel.MapMode.READ_WRITE, 1, 9000, arena);
      show("second mapping", () -> (char) large.get(ValueLayout.JAVA_BYTE, 1));
      large.set(ValueLayout.JAVA_BYTE, 2, (byte) 'U');
    }
    small.put(5, (byte) 'T').hasRemaining();
    small.force();
    channel.map(FileChannel.MapMode.PRIVATE, 0, 10).put(0, (byte) '!');
    show("merged", () -> new String(Files.readAllBytes(file), 0, 6) + " " + (char) small.get(3));
  }

  static ByteBuffer text(String text) {
    return ByteBuffer.wrap(text.getBytes());
  }

  interface Step {
    Object run() throws Exception;
  }

  static void show(String what, Step step) {
    String result;
    try {
      result = String.valueOf(step.run());
    } catch (Exception e) {
      result = e.toString();
    }
    System.out.println(what + ": " + result.replace(root.toString(), "ROOT"));
  }

  static void remove(Path tree) throws IOException {
    try (Stream<Path> paths = Files.walk(tree)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
    }
  }
}
