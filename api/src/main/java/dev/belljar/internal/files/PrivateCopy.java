package dev.belljar.internal.files;

import dev.belljar.vm.host.ManifestClassPath;
import dev.belljar.vm.host.file.TemporaryFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * The code of one version, in a temporary folder. A guest loads classes for as long as it runs, so
 * it must not see what becomes of the original.
 */
public final class PrivateCopy implements AutoCloseable {
  /** A jar is not checked beyond this many times its size, so that a zip bomb costs little. */
  private static final long MAX_INFLATION = 32;

  private final TemporaryFolder scratch = TemporaryFolder.create("version");
  private final Path folder = scratch.path();
  private final List<Path> classPath = new ArrayList<>();

  private PrivateCopy() throws IOException {}

  /**
   * Copies a folder, or a jar with the libraries that its manifest names.
   *
   * @throws IOException also if a jar is incomplete
   */
  public static PrivateCopy of(Path source) throws IOException {
    Path real = source.toRealPath();
    PrivateCopy copy = new PrivateCopy();
    try {
      if (Files.isDirectory(real)) {
        copy.addFolder(real);
      } else {
        Path home = real.resolveSibling(".").normalize();
        copy.addJar(home, real);
        for (Path library : ManifestClassPath.of(real)) copy.addJar(home, library);
      }
      return copy;
    } catch (IOException | UncheckedIOException e) {
      copy.close();
      throw e instanceof IOException checked ? checked : new IOException(e);
    }
  }

  /** The jar or folder, followed by its libraries. */
  public List<Path> classPath() {
    return classPath;
  }

  /** Links stay links, which give the guest nothing that it has no grant for. */
  private void addFolder(Path source) throws IOException {
    Path target = folder.resolve("classes");
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.toList()) {
        Path copy = target.resolve(source.relativize(file));
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) Files.createDirectory(copy);
        else Files.copy(file, copy, LinkOption.NOFOLLOW_LINKS);
      }
    }
    classPath.add(target);
  }

  private void addJar(Path home, Path jar) throws IOException {
    Path copy = folder.resolve(home.relativize(jar));
    if (classPath.contains(copy)) return;
    if (!Files.isRegularFile(jar)) throw new IOException(jar + " is not a regular file");
    Files.createDirectories(Objects.requireNonNull(copy.getParent()));
    Files.copy(jar, copy);
    try {
      checkComplete(copy);
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException(jar.getFileName() + " is not a complete jar: " + e.getMessage(), e);
    }
    classPath.add(copy);
  }

  /** The directory comes last, but a writer that does not go from front to back leaves holes. */
  private static void checkComplete(Path jar) throws IOException {
    long budget = Files.size(jar) * MAX_INFLATION;
    byte[] buffer = new byte[8192];
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
          for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            budget -= count;
            if (budget < 0) return;
          }
          if (in.getChecksum().getValue() != entry.getCrc())
            throw new ZipException("wrong checksum for " + entry.getName());
        }
      }
    }
  }

  @Override
  public void close() {
    scratch.close();
  }
}
