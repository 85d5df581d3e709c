package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import dev.belljar.benchmarks.inputs.Javac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A program in one file, from which any number of different ones can be made. It has a line {@code
 * SEED = 0}, and may start with {@code // jars: PREFIX...} to name its libraries.
 */
record Source(String name, String text) {
  private static final String JARS = "// jars:";

  /** A compiled program. The class path starts with the folder of its own classes. */
  record Variant(String main, List<Path> classPath) {}

  static List<Source> in(Path folder) throws IOException {
    List<Source> sources = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) sources.add(of(file));
    }
    return sources;
  }

  static Source of(Path file) throws IOException {
    return new Source(file.getFileName().toString().replace(".java", ""), Files.readString(file));
  }

  /** Each seed gives other names to all of its classes, and so other bytes, and other data too. */
  Variant compile(int seed, List<Path> jars, Path scratch) throws IOException {
    String main = name + seed;
    Path classes = Files.createDirectories(scratch.resolve(main));
    List<Path> classPath = new ArrayList<>(List.of(classes));
    if (text.startsWith(JARS)) {
      for (String prefix : text.substring(JARS.length(), text.indexOf('\n')).strip().split(" ", -1))
        jars.stream()
            .filter(jar -> jar.getFileName().toString().startsWith(prefix))
            .forEach(classPath::add);
    }
    String changed =
        text.replace("class " + name + " ", "class " + main + " ")
            .replace("SEED = 0", "SEED = " + seed);
    Path file = Files.writeString(classes.resolve(main + ".java"), changed);
    Javac.compile(List.of(file), classes, "-proc:none", "-cp", Jars.join(classPath));
    return new Variant(main, classPath);
  }
}
