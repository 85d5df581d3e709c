package dev.belljar.grading.course;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A folder, a zip, a jar or one file.
 *
 * @param name can be that of a folder
 */
public record Submission(String name, Path path) {
  /**
   * Names each by its folder, or by its file less the extension. A name that is taken gets a
   * number.
   *
   * @throws IllegalArgumentException if one does not exist
   */
  public static List<Submission> at(List<Path> paths, Set<String> reserved) {
    Set<String> taken = new HashSet<>(reserved);
    taken.addAll(List.of(".", ".."));
    List<Submission> all = new ArrayList<>();
    for (Path path : paths) {
      if (!Files.exists(path))
        throw new IllegalArgumentException("there is no submission at " + path);
      String plain = String.valueOf(path.toAbsolutePath().normalize().getFileName());
      if (!Files.isDirectory(path) && plain.lastIndexOf('.') > 0)
        plain = plain.substring(0, plain.lastIndexOf('.'));
      String name = plain;
      for (int number = 2; !taken.add(name); number++) name = plain + " (" + number + ")";
      all.add(new Submission(name, path));
    }
    return all;
  }
}
