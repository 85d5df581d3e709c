package dev.belljar;

import dev.belljar.vm.snapshot.BootCache;
import dev.belljar.vm.snapshot.BootImage;
import java.io.File;
import java.nio.file.Path;
import java.security.CodeSource;
import org.jspecify.annotations.Nullable;

/** Finds the booted JDK that an engine starts from, on disk if it can: booting takes seconds. */
final class BootImages {
  private BootImages() {}

  static BootImage find() {
    String configured = System.getProperty(BootCache.FOLDER_PROPERTY);
    BootImage image = configured != null ? BootCache.inConfiguredFolder() : inUsersCache();
    return image != null ? image : BootImage.create();
  }

  /** Only a jar can be told from the next build by one look. */
  private static @Nullable BootImage inUsersCache() {
    CodeSource source = BootImage.class.getProtectionDomain().getCodeSource();
    if (source == null || source.getLocation() == null) return null;
    try {
      File jar = new File(source.getLocation().toURI());
      if (!jar.isFile()) return null;
      String caches = System.getenv("XDG_CACHE_HOME");
      Path root =
          caches != null && !caches.isEmpty()
              ? Path.of(caches)
              : Path.of(System.getProperty("user.home"), ".cache");
      if (!root.isAbsolute()) return null;
      Path folder =
          root.resolve("belljar")
              .resolve("library-" + Integer.toHexString(jar.getPath().hashCode()));
      return new BootCache(folder, jar + " " + jar.length() + " " + jar.lastModified()).get();
    } catch (java.net.URISyntaxException | IllegalArgumentException notAFile) {
      return null;
    }
  }
}
