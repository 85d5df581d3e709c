package dev.belljar.vm.host;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads classes and resources from {@code lib/modules} of the JDK that the host runs on.
 *
 * <p>The format is read directly because this is on every start-up path, where loading the JDK's
 * own readers costs more than the reading does. The file is a header, a perfect hash table from
 * names to locations, the locations, a pool of strings, and then the contents.
 */
public final class JdkImage implements Closeable {
  private static final int MAGIC = 0xCAFEDADA;
  private static final int VERSION = 1 << 16;
  private static final int HEADER_SIZE = 28;
  private static final int HASH_PRIME = 0x01000193;

  // The attributes of a location. Its name is /MODULE/PARENT/BASE.EXTENSION, less any empty part.
  private static final int MODULE = 1;
  private static final int PARENT = 2;
  private static final int BASE = 3;
  private static final int EXTENSION = 4;
  private static final int OFFSET = 5;
  private static final int COMPRESSED_SIZE = 6;
  private static final int SIZE = 7;

  private final Path home = Path.of(System.getProperty("java.home"));
  // Not a channel: one interrupted reader would close a channel for the whole engine.
  private final RandomAccessFile file;
  private final long fileLength;
  private final byte[] index;
  private final ByteBuffer words;
  private final int tableLength;
  private final int locationsStart;
  private final int stringsStart;
  private final Map<String, String> modulesByPackage = new ConcurrentHashMap<>();

  public JdkImage() {
    try {
      file = new RandomAccessFile(file().toFile(), "r");
      fileLength = file.length();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot open the JDK's image " + file(), e);
    }
    ByteBuffer header = inImageOrder(bytesAt(0, HEADER_SIZE));
    if (header.getInt(0) != MAGIC || header.getInt(4) != VERSION) {
      throw new IllegalStateException(file() + " is not an image of JDK 25");
    }
    tableLength = header.getInt(16);
    locationsStart = HEADER_SIZE + 2 * Integer.BYTES * tableLength;
    stringsStart = locationsStart + header.getInt(20);
    index = bytesAt(0, stringsStart + header.getInt(24));
    words = inImageOrder(index);
  }

  public Path home() {
    return home;
  }

  public Path file() {
    return home.resolve("lib/modules");
  }

  /** The module that holds a package such as {@code java/lang}, or null if none does. */
  public @Nullable String moduleOf(String internalPackageName) {
    String known = modulesByPackage.get(internalPackageName);
    if (known != null || internalPackageName.indexOf('.') >= 0) {
      return known;
    }
    byte[] entry = read("packages", internalPackageName.replace('/', '.'));
    if (entry == null) {
      return null;
    }
    // Two words for each module with a folder of that name: whether it is empty, and the module.
    ByteBuffer pairs = inImageOrder(entry);
    for (int at = 0; at < entry.length; at += 2 * Integer.BYTES) {
      if (pairs.getInt(at) == 0) {
        String module = string(pairs.getInt(at + Integer.BYTES));
        modulesByPackage.put(internalPackageName, module);
        return module;
      }
    }
    return null;
  }

  /** A resource such as {@code java/lang/Object.class}, or null if the module has none. */
  public byte @Nullable [] read(String module, String path) {
    long[] location = find("/" + module + "/" + path);
    if (location == null) {
      return null;
    }
    if (location[COMPRESSED_SIZE] != 0) {
      return readCompressed(module, path);
    }
    return bytesAt(index.length + location[OFFSET], (int) location[SIZE]);
  }

  /** The part of the file that comes before the contents. Callers must not change it. */
  public byte[] index() {
    return index;
  }

  public void checkRange(long offset, long length) {
    Objects.checkFromIndexSize(offset, length, fileLength);
  }

  /** A range of the file as it is stored. */
  public byte[] bytesAt(long offset, int length) {
    try {
      synchronized (file) {
        checkRange(offset, length);
        byte[] bytes = new byte[length];
        file.seek(offset);
        file.readFully(bytes);
        return bytes;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the JDK's image " + file(), e);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long @Nullable [] find(String name) {
    byte[] key = name.getBytes(StandardCharsets.UTF_8);
    int redirect = words.getInt(HEADER_SIZE + Integer.BYTES * slotOf(key, HASH_PRIME));
    if (redirect == 0) {
      return null;
    }
    int slot = redirect < 0 ? -1 - redirect : slotOf(key, redirect);
    long[] location = locationAt(words.getInt(HEADER_SIZE + Integer.BYTES * (tableLength + slot)));
    // A perfect hash sends unknown names somewhere too.
    return nameOf(location).equals(name) ? location : null;
  }

  private int slotOf(byte[] key, int seed) {
    int hash = seed;
    for (byte b : key) {
      hash = (hash * HASH_PRIME) ^ (b & 0xFF);
    }
    return (hash & Integer.MAX_VALUE) % tableLength;
  }

  /** Each attribute is one byte, {@code kind << 3 | length - 1}, and a big-endian value. */
  private long[] locationAt(int offset) {
    long[] attributes = new long[SIZE + 1];
    int at = locationsStart + offset;
    for (int tag = index[at++] & 0xFF; tag >>> 3 != 0; tag = index[at++] & 0xFF) {
      for (int left = tag & 7; left >= 0; left--) {
        attributes[tag >>> 3] = attributes[tag >>> 3] << 8 | (index[at++] & 0xFF);
      }
    }
    return attributes;
  }

  private String nameOf(long[] location) {
    StringBuilder name = new StringBuilder();
    if (location[MODULE] != 0) {
      name.append('/').append(string((int) location[MODULE])).append('/');
    }
    if (location[PARENT] != 0) {
      name.append(string((int) location[PARENT])).append('/');
    }
    name.append(string((int) location[BASE]));
    if (location[EXTENSION] != 0) {
      name.append('.').append(string((int) location[EXTENSION]));
    }
    return name.toString();
  }

  private String string(int offset) {
    int start = stringsStart + offset;
    int end = start;
    while (index[end] != 0) {
      end++;
    }
    return new String(index, start, end - start, StandardCharsets.UTF_8);
  }

  /** Only {@code jlink --compress} makes these, so they are left to the JDK's own reader. */
  private static byte[] readCompressed(String module, String path) {
    try (ModuleReader reader = ModuleFinder.ofSystem().find(module).orElseThrow().open();
        InputStream content = reader.open(path).orElseThrow()) {
      return content.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + path + " from module " + module, e);
    }
  }

  private static ByteBuffer inImageOrder(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}
