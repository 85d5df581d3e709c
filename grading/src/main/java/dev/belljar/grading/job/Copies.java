package dev.belljar.grading.job;

import dev.belljar.files.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** Fills a guest's working folder. */
public final class Copies {
  private Copies() {}

  /** Copies a file, or a folder with all in it, to a name. Links become copies of their targets. */
  public static void into(ScratchFolder folder, String name, Path source) throws IOException {
    try (Stream<Path> tree = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : tree.toList()) {
        Path place = folder.placeFor(Path.of(name).resolve(source.relativize(file)).toString());
        if (Files.isDirectory(file)) Files.createDirectories(place);
        else Files.copy(file, place, StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
