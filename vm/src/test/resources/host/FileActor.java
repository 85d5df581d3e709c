import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.*;
import java.lang.foreign.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.stream.*;

/** Reads a seed from each line, does one random operation on files, and prints what came of it. */
public class FileActor {
  static final int SLOTS = 2;
  static final String[] NAMES = {
    "a", "a", "b", "b", "d", "d/a", "d/b", "l", "l/a", "d/l", "d/e", "d/e/a", "./a", "d/../b",
    "a/../b", "l/../a", "d/."
  };

  static String base;
  static Random random;
  static final FileChannel[] channels = new FileChannel[SLOTS];
  static final List<FileLock> locks = new ArrayList<>();

  record Mapping(Arena arena, MemorySegment bytes, FileChannel channel, long position) {}

  static final Mapping[] mappings = new Mapping[SLOTS];

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = in.readLine()) != null; ) {
      Object result;
      try {
        result = line.startsWith("/") ? startIn(line) : operate(new Random(Long.parseLong(line)));
      } catch (IOException | RuntimeException e) {
        result = e;
      }
      System.out.println(String.valueOf(result).replace(base, "."));
    }
  }

  static String startIn(String folder) throws IOException {
    base = folder;
    for (int slot = 0; slot < SLOTS; slot++) close(slot);
    return "ready";
  }

  static Object operate(Random seeded) throws IOException {
    random = seeded;
    int slot = random.nextInt(SLOTS);
    if (channels[slot] == null && random.nextInt(3) > 0) return "open " + open(slot);
    if (channels[slot] != null && random.nextInt(4) > 0) return onChannel(slot, channels[slot]);
    unlockAll();
    return onNames(path(), path());
  }

  static Object open(int slot) throws IOException {
    Set<OpenOption> options = new HashSet<>(List.of(StandardOpenOption.WRITE));
    options.add(random.nextInt(5) == 0 ? StandardOpenOption.APPEND : StandardOpenOption.READ);
    if (random.nextInt(4) > 0) options.add(StandardOpenOption.CREATE);
    for (OpenOption rare :
        List.of(
            StandardOpenOption.CREATE_NEW, StandardOpenOption.TRUNCATE_EXISTING, NOFOLLOW_LINKS))
      if (random.nextInt(10) == 0) options.add(rare);
    channels[slot] = FileChannel.open(random.nextBoolean() ? Path.of(base, "a") : path(), options);
    return channels[slot].size();
  }

  static Object onChannel(int slot, FileChannel channel) throws IOException {
    int position = random.nextBoolean() ? random.nextInt(16) : 4088 + random.nextInt(16);
    ByteBuffer buffer = buffer();
    return switch (random.nextInt(18)) {
      case 0 -> "write " + channel.write(buffer) + " " + channel.position();
      case 1 -> "write at " + channel.write(buffer, position) + " " + channel.size();
      case 2 -> "gather " + channel.write(new ByteBuffer[] {buffer, buffer()});
      case 3 -> "read " + channel.read(buffer) + " " + buffer.clear().hashCode();
      case 4 -> "read at " + channel.read(buffer, position) + " " + buffer.clear().hashCode();
      case 5 -> "seek " + channel.position(position).position();
      case 6 -> "truncate " + channel.truncate(position).size() + " " + channel.position();
      case 7, 8, 9 -> "lock " + lock(channel, position);
      case 10 -> "unlock " + unlockAll();
      case 11, 12 -> "map " + map(slot, position);
      case 13, 14, 15, 16 -> "mapped " + access(mappings[slot]);
      default -> "close " + close(slot);
    };
  }

  static Object lock(FileChannel channel, int position) throws IOException {
    FileLock lock = channel.tryLock(position, 1 + random.nextInt(5000), random.nextBoolean());
    return lock != null && locks.add(lock);
  }

  /** Closing any descriptor of a file drops a process's locks on it, but not an isolate's. */
  static int unlockAll() throws IOException {
    int count = locks.size();
    for (FileLock lock : locks) lock.release();
    locks.clear();
    return count;
  }

  static Object map(int slot, int position) throws IOException {
    unmap(slot);
    FileChannel.MapMode[] modes = {
      FileChannel.MapMode.READ_ONLY,
      FileChannel.MapMode.READ_WRITE,
      FileChannel.MapMode.READ_WRITE,
      FileChannel.MapMode.PRIVATE
    };
    Arena arena = Arena.ofConfined();
    MemorySegment bytes =
        channels[slot].map(modes[random.nextInt(modes.length)], position, 16, arena);
    mappings[slot] = new Mapping(arena, bytes, channels[slot], position);
    return channels[slot].size();
  }

  static Object access(Mapping mapping) throws IOException {
    if (mapping == null || mapping.channel.size() < mapping.position + 16) return "not at all";
    if (random.nextBoolean())
      mapping.bytes.set(ValueLayout.JAVA_BYTE, random.nextInt(16), (byte) random.nextInt());
    if (random.nextInt(50) == 0) mapping.bytes.force();
    return HexFormat.of().formatHex(mapping.bytes.toArray(ValueLayout.JAVA_BYTE));
  }

  static void unmap(int slot) {
    if (mappings[slot] != null) mappings[slot].arena.close();
    mappings[slot] = null;
  }

  static boolean close(int slot) throws IOException {
    unlockAll();
    unmap(slot);
    if (channels[slot] != null) channels[slot].close();
    channels[slot] = null;
    return true;
  }

  static Object onNames(Path path, Path other) throws IOException {
    File file = path.toFile();
    return switch (random.nextInt(18)) {
      case 0, 1 -> Files.createDirectory(path);
      case 2 ->
          Files.createSymbolicLink(
              path,
              Path.of(List.of("a", "d", "l", "d/e", base + "/b", ".").get(random.nextInt(6))));
      case 3 -> Files.createLink(path, other);
      case 4 -> Files.move(path, other, StandardCopyOption.ATOMIC_MOVE);
      case 5 -> Files.move(path, other, StandardCopyOption.REPLACE_EXISTING);
      case 6 -> Files.copy(path, other, StandardCopyOption.REPLACE_EXISTING);
      case 7 -> "delete " + Files.deleteIfExists(path);
      case 8 -> "remove " + file.delete() + " rename " + other.toFile().renameTo(file);
      case 9 -> Files.readSymbolicLink(path);
      case 10 -> path.toRealPath();
      case 11 ->
          file.getCanonicalPath() + " " + file.isFile() + file.isDirectory() + file.canWrite();
      case 12 ->
          new TreeMap<>(Files.readAttributes(path, "unix:mode,isSymbolicLink", NOFOLLOW_LINKS));
      case 13 ->
          Files.getLastModifiedTime(
              Files.setLastModifiedTime(path, FileTime.fromMillis(random.nextInt(1 << 30))));
      case 14 -> "content " + Arrays.hashCode(Files.readAllBytes(path));
      case 15 -> append(file);
      case 16 -> resize(file);
      default -> list(path);
    };
  }

  static Object append(File file) throws IOException {
    try (FileOutputStream out = new FileOutputStream(file, true)) {
      out.write(new byte[] {1, 2, 3});
      return "appended " + out.getChannel().position();
    }
  }

  static Object resize(File file) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file, "rw")) {
      open.seek(random.nextInt(5000));
      open.setLength(random.nextInt(5000));
      return "resized " + open.getFilePointer() + " " + open.read();
    }
  }

  static Object list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  static Path path() {
    return Path.of(base, NAMES[random.nextInt(NAMES.length)]);
  }

  static ByteBuffer buffer() {
    byte[] bytes = new byte[1 + random.nextInt(24)];
    random.nextBytes(bytes);
    return random.nextBoolean()
        ? ByteBuffer.wrap(bytes)
        : ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
  }
}
