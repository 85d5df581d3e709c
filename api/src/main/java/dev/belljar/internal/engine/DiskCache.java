package dev.belljar.internal.engine;

import dev.belljar.vm.compiler.HotList;
import dev.belljar.vm.snapshot.BootCache;
import dev.belljar.vm.snapshot.BootImage;
import dev.belljar.vm.snapshot.CacheFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** What an engine keeps between processes: the booted JDK, and the programs' hot methods. */
public final class DiskCache {
  public static final DiskCache NOWHERE = new DiskCache(null, false);

  /** Programs share so many files by their hash, which bounds the folder. */
  private static final int HOT_LISTS = 1024;

  private final @Nullable Path folder;
  private final boolean isOfOneBuild;

  private DiskCache(@Nullable Path folder, boolean isOfOneBuild) {
    this.folder = folder;
    this.isOfOneBuild = isOfOneBuild;
  }

  /** Below a folder that any number of builds of Belljar may share. */
  public static DiskCache below(Path folder) {
    return new DiskCache(folder.toAbsolutePath(), false);
  }

  /**
   * The host's property names a folder for one build, or none. Without it, the user's cache serves.
   */
  public static DiskCache usual() {
    String configured = System.getProperty("belljar.cache");
    if (configured != null)
      return configured.isEmpty() ? NOWHERE : new DiskCache(Path.of(configured), true);
    String caches = System.getenv("XDG_CACHE_HOME");
    Path root =
        caches != null && !caches.isEmpty()
            ? Path.of(caches)
            : Path.of(System.getProperty("user.home"), ".cache");
    return root.isAbsolute() ? below(root.resolve("belljar")) : NOWHERE;
  }

  /** The stored image, which is made first if need be. Null if none can be stored. */
  @Nullable BootImage bootImage(boolean metered) {
    if (folder == null) return null;
    return isOfOneBuild
        ? new BootCache(new CacheFolder(folder), folder.toString(), metered).get()
        : ofOwnJar(folder, metered);
  }

  /** The list of a program's last run, which this run replaces. Null if none can be stored. */
  @Nullable HotList hotListOf(String program, List<Path> classPath) {
    if (folder == null) return null;
    CacheFolder lists = new CacheFolder(folder.resolve("hot"));
    String name =
        Integer.toString(Math.floorMod(List.of(program, classPath).hashCode(), HOT_LISTS));
    byte[] stored = lists.read(name);
    return stored == null ? null : new HotList(stored, next -> lists.write(name, () -> next));
  }

  /** A build is known by the checksum of its jar. Classes in a folder get no cache. */
  private static @Nullable BootImage ofOwnJar(Path root, boolean metered) {
    CodeSource source = BootImage.class.getProtectionDomain().getCodeSource();
    if (source == null || source.getLocation() == null) return null;
    try {
      Path jar = Path.of(source.getLocation().toURI());
      try (var bytes = new CheckedInputStream(Files.newInputStream(jar), new CRC32C())) {
        long size = bytes.transferTo(OutputStream.nullOutputStream());
        Path own = root.resolve("library-" + Integer.toHexString(jar.toString().hashCode()));
        return new BootCache(
                new CacheFolder(own), size + " " + bytes.getChecksum().getValue(), metered)
            .get();
      }
    } catch (IOException
        | URISyntaxException
        | IllegalArgumentException
        | FileSystemNotFoundException notAJar) {
      return null;
    }
  }
}
