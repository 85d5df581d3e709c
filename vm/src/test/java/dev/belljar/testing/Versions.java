package dev.belljar.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Two versions of a program, compiled from one text whose lines start with a space, or with - or +
 * for one version only.
 */
public record Versions(Path before, Path after) {
  public static Versions compile(Path folder, String diff, Object... moreArguments)
      throws IOException {
    return new Versions(
        compile(folder.resolve("before"), diff, '-', moreArguments),
        compile(folder.resolve("after"), diff, '+', moreArguments));
  }

  private static Path compile(Path folder, String diff, char sign, Object[] moreArguments)
      throws IOException {
    // A blank for each line of the other version keeps line numbers, so a class without changes
    // stays the same.
    List<String> lines =
        diff.lines()
            .map(line -> line.startsWith(" ") || line.indexOf(sign) == 0 ? line.substring(1) : "")
            .toList();
    List<Object> arguments = new ArrayList<>(List.of(moreArguments));
    arguments.add(Files.write(Files.createDirectories(folder).resolve("Subject.java"), lines));
    Jdk.compile(folder, arguments);
    return folder;
  }

  /** The class files in a folder, by their names. */
  public static Map<String, byte[]> classesIn(Path folder) throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith(".class"))
          classes.put(name.replace(".class", ""), Files.readAllBytes(file));
      }
    }
    return classes;
  }
}
