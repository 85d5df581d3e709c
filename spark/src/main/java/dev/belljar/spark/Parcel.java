package dev.belljar.spark;

import dev.belljar.files.ScratchFolder;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Files on their way to the executors. Spark's {@code addJar} would put them on the executors' own
 * class path, and {@code addFile} would keep them for good and under one name for all customers.
 */
final class Parcel implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int MAX_BYTES = 256 << 20;
  private static final int MAX_FILES = 100_000;

  private final Map<String, byte[]> files = new HashMap<>();
  private final List<String> folders = new ArrayList<>();
  private transient long bytes;
  private transient @Nullable Path unpacked;

  /**
   * Reads files and folders. Links within a folder are left out, since its author could point one
   * at any file of the driver's.
   *
   * @param sources by the names that they get
   * @throws IllegalArgumentException if they are too large
   */
  Parcel(Map<String, Path> sources) throws IOException {
    for (var source : sources.entrySet()) {
      Path root = source.getValue().toRealPath();
      try (Stream<Path> tree = Files.walk(root)) {
        for (var paths = tree.iterator(); paths.hasNext(); ) {
          Path path = paths.next();
          read(Path.of(source.getKey()).resolve(root.relativize(path)).toString(), path);
        }
      }
    }
  }

  private void read(String name, Path path) throws IOException {
    boolean isFile = Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS);
    if (isFile) bytes += Files.size(path);
    if (bytes > MAX_BYTES || files.size() + folders.size() >= MAX_FILES)
      throw new IllegalArgumentException(
          "With %s, more than %d MiB or %d files would be sent to each executor"
              .formatted(path, MAX_BYTES >> 20, MAX_FILES));
    if (isFile) add(name, Files.readAllBytes(path));
    else if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) folders.add(name);
  }

  void add(String name, byte[] content) {
    files.put(name, content);
  }

  Broadcast<Parcel> send(SparkSession spark) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(this);
  }

  /** The files on this machine. They are deleted once the parcel is unreachable. */
  synchronized Path folder() {
    if (unpacked != null) return unpacked;
    try {
      ScratchFolder folder = Resident.INSTANCE.folderFor(this);
      for (String name : folders) Files.createDirectories(folder.path().resolve(name));
      for (var file : files.entrySet())
        Files.write(folder.placeFor(file.getKey()), file.getValue());
      return unpacked = folder.path();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
