package dev.belljar.internal.engine;

import dev.belljar.vm.snapshot.BootCache;
import dev.belljar.vm.snapshot.BootImage;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Where an engine keeps the booted JDK between processes: booting takes seconds. */
public final class BootImages {
  public static final BootImages NOWHERE = new BootImages(null, false);

  private final @Nullable Path folder;
  private final boolean isOfOneBuild;

  private BootImages(@Nullable Path folder, boolean isOfOneBuild) {
    this.folder = folder;
    this.isOfOneBuild = isOfOneBuild;
  }

  /** Below a folder that any number of builds of Belljar may share. */
  public static BootImages below(Path folder) {
    return new BootImages(folder.toAbsolutePath(), false);
  }

  /**
   * The host's property names a folder for one build, or none. Without it, the user's cache serves.
   */
  public static BootImages usual() {
    String configured = System.getProperty("belljar.cache");
    if (configured != null)
      return configured.isEmpty() ? NOWHERE : new BootImages(Path.of(configured), true);
    String caches = System.getenv("XDG_CACHE_HOME");
    Path root =
        caches != null && !caches.isEmpty()
            ? Path.of(caches)
            : Path.of(System.getProperty("user.home"), ".cache");
    return root.isAbsolute() ? below(root.resolve("belljar")) : NOWHERE;
  }

  /** The stored image, which is made first if need be. Null if none can be stored. */
  @Nullable BootImage stored(boolean metered) {
    if (folder == null) return null;
    return isOfOneBuild
        ? new BootCache(folder, folder.toString(), metered).get()
        : ofOwnJar(folder, metered);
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
        return new BootCache(own, size + " " + bytes.getChecksum().getValue(), metered).get();
      }
    } catch (IOException
        | URISyntaxException
        | IllegalArgumentException
        | FileSystemNotFoundException notAJar) {
      return null;
    }
  }
}
