package dev.belljar.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** The class files in a folder or a jar, by the internal names of their classes. */
public final class ClassFiles {
  private static final String SUFFIX = ".class";
  private static final int MAX_SIZE = 16 << 20;

  private ClassFiles() {}

  /**
   * @throws IOException also if a jar is incomplete
   */
  public static Map<String, byte[]> read(Path source, Set<String> names) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    if (Files.isDirectory(source)) {
      for (String name : names) {
        try (InputStream in =
            Files.newInputStream(source.resolve(name + SUFFIX), LinkOption.NOFOLLOW_LINKS)) {
          files.put(name, bytesOf(name, in));
        }
      }
      return files;
    }
    try (JarFile jar = open(source)) {
      for (String name : names) {
        JarEntry entry = jar.getJarEntry(name + SUFFIX);
        if (entry == null) throw new ZipException(name + SUFFIX + " has gone");
        try (var in = new CheckedInputStream(jar.getInputStream(entry), new CRC32())) {
          files.put(name, bytesOf(name, in));
          if (in.getChecksum().getValue() != entry.getCrc())
            throw new ZipException("wrong checksum for " + entry.getName());
        }
      }
    }
    return files;
  }

  static JarFile open(Path jar) throws IOException {
    if (!Files.isRegularFile(jar)) throw new IOException("it is neither a jar nor a folder");
    return new JarFile(jar.toFile(), false, ZipFile.OPEN_READ, Runtime.version());
  }

  private static byte[] bytesOf(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_SIZE + 1);
    if (bytes.length > MAX_SIZE)
      throw new IOException(name + SUFFIX + " is larger than " + (MAX_SIZE >> 20) + " MiB");
    return bytes;
  }

  /** A hyphen marks {@code module-info}, {@code package-info} and {@code META-INF}. */
  static boolean isClass(String file) {
    return file.endsWith(SUFFIX) && !file.contains("-");
  }

  static String classOf(String file) {
    return file.substring(0, file.length() - SUFFIX.length());
  }
}
