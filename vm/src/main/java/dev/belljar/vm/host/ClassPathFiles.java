package dev.belljar.vm.host;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Looks into a guest's jars and class folders on the VM's behalf. The guest chooses the paths, so
 * nothing is read that it could not read itself, and nothing large.
 */
public final class ClassPathFiles {
  private static final long MAX_JAR = 128 << 20;
  private static final int MAX_CLASS = 1 << 20;

  private ClassPathFiles() {}

  /** Why the guest finds nothing in this jar or folder, or null if there is no such reason. */
  public static @Nullable String faultOf(Host host, String entry) {
    try {
      boolean exists = host.files().query(Path.of(entry), PathGuard.Need.READ, true, Files::exists);
      return exists ? null : "does not exist";
    } catch (PosixException e) {
      return e.isRefusal() ? "is not granted: see --allow-read" : "cannot be read";
    } catch (InvalidPathException e) {
      return "is not a path";
    }
  }

  /** The start of a class file in a jar or folder, or null if none can be read. */
  public static byte @Nullable [] read(Host host, String entry, String className) {
    String name = className + ".class";
    try {
      Path path = entry.endsWith("/") ? Path.of(entry, name) : Path.of(entry);
      return host.files()
          .query(
              path,
              PathGuard.Need.READ,
              true,
              real -> read(real, entry.endsWith("/") ? null : name))
          .orElse(null);
    } catch (PosixException | IllegalArgumentException unreadable) {
      return null;
    }
  }

  private static Optional<byte[]> read(Path file, @Nullable String nameInJar) throws IOException {
    if (!Files.isRegularFile(file) || Files.size(file) > MAX_JAR) return Optional.empty();
    if (nameInJar == null) return Optional.of(start(Files.newInputStream(file)));
    try (ZipFile zip = new ZipFile(file.toFile())) {
      ZipEntry entry = zip.getEntry(nameInJar);
      return entry == null ? Optional.empty() : Optional.of(start(zip.getInputStream(entry)));
    }
  }

  private static byte[] start(InputStream in) throws IOException {
    try (in) {
      return in.readNBytes(MAX_CLASS);
    }
  }
}
