package dev.belljar.vm.host;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The part of a jar's {@code Class-Path} that running the jar grants reading. */
public final class ManifestClassPath {
  private ManifestClassPath() {}

  /**
   * The guest's author wrote the manifest, so it must not be able to name just any file. Only jars
   * in or below the jar's own folder count, once links are followed.
   */
  public static List<Path> of(Path jar) {
    List<Path> found = new ArrayList<>();
    for (Path named : named(jar)) {
      try {
        Path entry = named.toRealPath();
        if (entry.startsWith(folderOf(jar))
            && entry.toString().endsWith(".jar")
            && Files.isRegularFile(entry)) found.add(entry);
      } catch (IOException absent) {
        // The guest's loader skips it too.
      }
    }
    return found;
  }

  /** Every entry, whether or not it exists and the guest may read it. */
  public static List<Path> named(Path jar) {
    List<Path> named = new ArrayList<>();
    if (!Files.isRegularFile(jar)) return named;
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      Manifest manifest = file.getManifest();
      String entries =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      for (var words = new StringTokenizer(entries == null ? "" : entries);
          words.hasMoreTokens(); ) {
        Path entry = resolve(folderOf(jar), words.nextToken());
        if (entry != null) named.add(entry);
      }
    } catch (IOException unreadable) {
      // The guest's launcher reports it.
    }
    return named;
  }

  private static Path folderOf(Path jar) throws IOException {
    return jar.toRealPath().resolveSibling(".").normalize();
  }

  private static @Nullable Path resolve(Path folder, String url) {
    try {
      String path = URI.create(url).getPath();
      return path == null ? null : folder.resolve(path).normalize();
    } catch (IllegalArgumentException namesNoFile) {
      return null;
    }
  }
}
