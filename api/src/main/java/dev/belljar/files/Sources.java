package dev.belljar.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * The files of a program, in memory and by their relative paths. Archives are never unpacked on
 * disk. Links, {@code __MACOSX} and all whose name starts with a dot are left out.
 */
public final class Sources {
  /** The most files and folders that {@link #read} looks at. */
  public static final int MAX_FILES = 20_000;

  /** The most bytes that {@link #read} takes, after unpacking. */
  public static final int MAX_BYTES = 64 << 20;

  private final SortedMap<String, byte[]> files;

  private Sources(SortedMap<String, byte[]> files) {
    this.files = Collections.unmodifiableSortedMap(files);
  }

  /** {@return sources with these relative paths and contents} The arrays must not change. */
  public static Sources of(Map<String, byte[]> files) {
    return new Sources(new TreeMap<>(files));
  }

  /**
   * Reads folders, zips, jars and single files.
   *
   * @param wanted chooses among the files in folders and archives, by their relative paths
   * @throws IllegalArgumentException if an archive is damaged, has a name that leads out of it, or
   *     a limit is passed
   */
  public static Sources read(List<Path> paths, Predicate<String> wanted) throws IOException {
    Reader reader = new Reader(wanted);
    for (Path path : paths) reader.read(path);
    return new Sources(reader.files);
  }

  /** {@return whether a path names a Java source file, other than a module's declaration} */
  public static boolean isJava(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".java") && !name.endsWith("module-info.java");
  }

  /** {@return whether a file is read as an archive} */
  public static boolean isArchive(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return name.endsWith(".zip") || name.endsWith(".jar");
  }

  /** {@return the contents by path, with slashes} The arrays must not be changed. */
  public SortedMap<String, byte[]> files() {
    return files;
  }

  /** {@return those whose paths pass a test} */
  public Sources filter(Predicate<String> wanted) {
    SortedMap<String, byte[]> kept = new TreeMap<>(files);
    kept.keySet().removeIf(wanted.negate());
    return new Sources(kept);
  }

  private static final class Reader {
    private final SortedMap<String, byte[]> files = new TreeMap<>();
    private final Predicate<String> wanted;
    private int seen;
    private int bytes;

    Reader(Predicate<String> wanted) {
      this.wanted = wanted;
    }

    void read(Path path) throws IOException {
      if (Files.isDirectory(path)) readFolder(path.toRealPath());
      else if (isArchive(path)) readArchive(path);
      else add(path, path.getFileName().toString(), Files.newInputStream(path));
    }

    private void readFolder(Path root) throws IOException {
      Files.walkFileTree(
          root,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes unused) {
              count();
              return !folder.equals(root) && isHidden(folder.getFileName().toString())
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
                throws IOException {
              count();
              String name = root.relativize(file).toString();
              if (attributes.isRegularFile()
                  && !isHidden(file.getFileName().toString())
                  && wanted.test(name)) add(root, name, Files.newInputStream(file));
              return FileVisitResult.CONTINUE;
            }
          });
    }

    private void readArchive(Path archive) throws IOException {
      try (ZipFile zip = open(archive)) {
        for (var entries = zip.entries(); entries.hasMoreElements(); ) {
          count();
          ZipEntry entry = entries.nextElement();
          // Some tools on Windows write its separator.
          String name = entry.getName().replace('\\', '/');
          List<String> steps = new ArrayList<>(List.of(name.split("/")));
          steps.removeIf(step -> step.isEmpty() || step.equals("."));
          if (steps.contains("..") || name.indexOf('\0') >= 0)
            throw new IllegalArgumentException("the entry '" + name + "' leads out of the archive");
          String path = String.join("/", steps);
          if (!name.endsWith("/")
              && !steps.isEmpty()
              && steps.stream().noneMatch(Reader::isHidden)
              && wanted.test(path)) add(archive, path, zip.getInputStream(entry));
        }
      } catch (ZipException | EOFException e) {
        throw new IllegalArgumentException(
            archive.getFileName() + " is not a whole zip file: " + e.getMessage(), e);
      }
    }

    /** Windows writes names in a code page of its own, and does not say which. */
    private static ZipFile open(Path archive) throws IOException {
      try {
        return new ZipFile(archive.toFile(), UTF_8);
      } catch (ZipException notUtf8) {
        return new ZipFile(archive.toFile(), ISO_8859_1);
      }
    }

    private static boolean isHidden(String name) {
      return name.startsWith(".") || name.equals("__MACOSX");
    }

    private void count() {
      if (++seen > MAX_FILES)
        throw new IllegalArgumentException("there are more than " + MAX_FILES + " files");
    }

    /** A name that an earlier root has taken gets this one's path before it. */
    private void add(Path root, String name, InputStream in) throws IOException {
      try (in) {
        byte[] content = in.readNBytes(MAX_BYTES - bytes + 1);
        bytes += content.length;
        if (bytes > MAX_BYTES)
          throw new IllegalArgumentException(
              "the files pass " + (MAX_BYTES >> 20) + " MiB at " + name);
        if (files.putIfAbsent(name, content) != null)
          files.put((root.endsWith(name) ? root : root.resolve(name)).toString(), content);
      }
    }
  }
}
