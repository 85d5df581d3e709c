package dev.belljar.internal.files;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Class path wildcards, which the launcher expands because the class library does not. */
public final class ClassPaths {
  private ClassPaths() {}

  /** Replaces each {@code folder/*} by the jars in that folder, in the order of their names. */
  public static String expandWildcards(String classPath) {
    List<String> entries = new ArrayList<>();
    for (String entry : entries(classPath)) {
      List<String> jars =
          isWildcard(entry) ? jarsIn(entry.substring(0, entry.length() - 1)) : List.of();
      entries.addAll(jars.isEmpty() ? List.of(entry) : jars);
    }
    return String.join(File.pathSeparator, entries);
  }

  /** An empty entry stands for the working directory. */
  public static List<String> entries(String classPath) {
    return List.of(classPath.split(File.pathSeparator, -1));
  }

  private static boolean isWildcard(String entry) {
    boolean endsInStar =
        entry.equals("*") || entry.endsWith("/*") || entry.endsWith(File.separator + "*");
    return endsInStar && !new File(entry).exists();
  }

  private static List<String> jarsIn(String folder) {
    List<String> jars = new ArrayList<>();
    String[] names = new File(folder.isEmpty() ? "." : folder).list();
    if (names != null) {
      Arrays.sort(names);
      for (String name : names) {
        if ((name.endsWith(".jar") || name.endsWith(".JAR"))
            && !name.contains(File.pathSeparator)) {
          jars.add(folder + name);
        }
      }
    }
    return jars;
  }
}
