package dev.belljar;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * The state of the files that a snapshot's classes came from, or would have come from had they
 * existed. A folder may hold any number of other files, so it is never listed.
 */
final class FileStamps {
  /** File systems keep time more coarsely than the clock does. */
  private static final long TIME_GRAIN_MILLIS = 20;

  private record Stamp(long size, FileTime modified, @Nullable Object identity) {}

  private final long startMillis = System.currentTimeMillis() - TIME_GRAIN_MILLIS;
  private final List<Path> folders = new ArrayList<>();
  private final Map<Path, Optional<Stamp>> stamps = new HashMap<>();
  private boolean changedMeanwhile;

  /** Make it before the classes are loaded. */
  FileStamps(List<Path> classPath) {
    classPath.forEach(this::addEntry);
  }

  private void addEntry(Path entry) {
    if (Files.isDirectory(entry)) {
      folders.add(entry);
    } else if (stamps.putIfAbsent(entry, stampOf(entry)) == null && Files.isRegularFile(entry)) {
      try (JarFile jar = new JarFile(entry.toFile(), false)) {
        Manifest manifest = jar.getManifest();
        String more =
            manifest == null
                ? null
                : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
        if (more != null)
          for (String url : more.trim().split(" +"))
            addEntry(Path.of(entry.toUri().resolve(url)).normalize());
      } catch (IOException | RuntimeException unusable) {
        // The guest finds no class there either.
      }
    }
  }

  synchronized void addClassesOf(GuestThread thread) {
    for (VmClass type : thread.isolate().loaders().definedClasses()) {
      if (type.isHidden() || type.realm().isEngineWide()) continue;
      for (Path folder : folders) {
        try {
          addClassFile(folder.resolve(type.name() + ".class"));
        } catch (InvalidPathException cameFromNoFile) {
          break;
        }
      }
    }
  }

  private void addClassFile(Path file) {
    Optional<Stamp> stamp = stampOf(file);
    stamps.put(file, stamp);
    long modified = stamp.map(present -> present.modified().toMillis()).orElse(0L);
    changedMeanwhile |= modified >= startMillis && modified <= System.currentTimeMillis();
  }

  synchronized boolean areCurrent() {
    return !changedMeanwhile
        && stamps.entrySet().stream()
            .allMatch(each -> stampOf(each.getKey()).equals(each.getValue()));
  }

  private static Optional<Stamp> stampOf(Path file) {
    try {
      BasicFileAttributes found =
          file.getFileSystem().provider().readAttributesIfExists(file, BasicFileAttributes.class);
      return Optional.ofNullable(found)
          .map(each -> new Stamp(each.size(), each.lastModifiedTime(), each.fileKey()));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
