package dev.belljar.internal.files;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Class paths as {@code java -cp} takes them. The launcher expands wildcards, since the JDK does
 * not.
 */
public final class ClassPaths {
  private ClassPaths() {}

  /** An empty entry stands for the working directory. */
  public static List<String> entries(String classPath) {
    return List.of(classPath.split(File.pathSeparator, -1));
  }

  /**
   * The entries, with each {@code folder/*} replaced by the jars in that folder, in the order of
   * their names. Those that start at the directory stay relative.
   */
  public static List<String> expand(String classPath, Path directory) {
    List<String> expanded = new ArrayList<>();
    for (String entry : entries(classPath)) {
      boolean isWildcard =
          (entry.equals("*") || entry.endsWith("/*")) && !Files.exists(directory.resolve(entry));
      List<String> jars =
          isWildcard ? jarsIn(entry.substring(0, entry.length() - 1), directory) : List.of();
      expanded.addAll(jars.isEmpty() ? List.of(entry) : jars);
    }
    return expanded;
  }

  private static List<String> jarsIn(String folder, Path directory) {
    List<String> jars = new ArrayList<>();
    String[] names = directory.resolve(folder).toAbsolutePath().toFile().list();
    if (names == null) return jars;
    Arrays.sort(names);
    for (String name : names)
      if ((name.endsWith(".jar") || name.endsWith(".JAR")) && !name.contains(File.pathSeparator))
        jars.add(folder + name);
    return jars;
  }
}
