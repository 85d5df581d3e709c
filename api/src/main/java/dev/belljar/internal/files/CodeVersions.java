package dev.belljar.internal.files;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * The checksums of what one jar or folder holds. A build often writes every file again, and only
 * other content is a change.
 *
 * @param classes by the internal names of the classes
 * @param resources the files that programs commonly read once, as they start
 */
public record CodeVersions(Map<String, Long> classes, Map<String, Long> resources) {
  /** For code that was unreadable, or may have changed since the guest read it. */
  public static final CodeVersions UNKNOWN = new CodeVersions(Map.of(), Map.of());

  private static final List<String> CONFIGURATION = List.of(".properties", ".yml", ".yaml", ".xml");

  /** Whether a file in a folder matters. Others may be logs that the guest itself writes. */
  public static boolean isWatched(String file) {
    return file.endsWith(".class")
        || file.contains("META-INF/services/")
        || (CONFIGURATION.stream().anyMatch(file::endsWith) && !file.contains("META-INF/maven/"));
  }

  public static CodeVersions of(Path source) throws IOException {
    CodeVersions versions = new CodeVersions(new HashMap<>(), new TreeMap<>());
    Path real = source.toRealPath();
    if (Files.isDirectory(real)) {
      for (Path file :
          Stamps.ofTrees(List.of(real), each -> isWatched(each.toString())).files().keySet())
        if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
          versions.add(real.relativize(file).toString(), checksumOf(file));
      return versions;
    }
    try (JarFile jar = ClassFiles.open(real)) {
      for (JarEntry entry : jar.versionedStream().toList())
        if (isWatched(entry.getName()) || entry.getName().endsWith(".jar"))
          versions.add(entry.getName(), entry.getCrc());
    }
    return versions;
  }

  private static long checksumOf(Path file) throws IOException {
    try (var in =
        new CheckedInputStream(
            Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }

  private void add(String file, long checksum) {
    if (ClassFiles.isClass(file)) classes.put(ClassFiles.classOf(file), checksum);
    else resources.put(file, checksum);
  }

  /** The names that only one of the maps has, or whose checksums differ. */
  public static Set<String> differing(Map<String, Long> one, Map<String, Long> other) {
    Set<String> names = new TreeSet<>(one.keySet());
    names.addAll(other.keySet());
    names.removeIf(name -> Objects.equals(one.get(name), other.get(name)));
    return names;
  }
}
