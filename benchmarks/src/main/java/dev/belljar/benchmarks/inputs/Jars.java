package dev.belljar.benchmarks.inputs;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The libraries that a folder's {@code pom.xml} names, which Maven fetches when first needed. */
public final class Jars {
  private static final String GOAL =
      "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";

  private Jars() {}

  public static List<Path> of(Path folder, Path repository)
      throws IOException, InterruptedException {
    Path pom = folder.resolve("pom.xml").toAbsolutePath();
    if (!Files.exists(pom)) {
      return List.of();
    }
    Path list = pom.resolveSibling("target/classpath");
    if (list.toFile().lastModified() < pom.toFile().lastModified()
        || !read(list).stream().allMatch(Files::exists)) {
      System.err.println("bench: fetching the libraries of " + pom);
      Files.deleteIfExists(list); // Maven would leave an equal list with its old date.
      String maven = repository.resolve("scripts/maven").toString();
      ProcessBuilder fetch =
          new ProcessBuilder(
              maven, "--quiet", "--file", pom.toString(), GOAL, "-Dmdep.outputFile=" + list);
      if (fetch.inheritIO().start().waitFor() != 0) {
        throw new IOException("Maven could not fetch the libraries of " + pom);
      }
    }
    return read(list);
  }

  /** As a class path or a module path. */
  public static String join(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  private static List<Path> read(Path list) throws IOException {
    return Stream.of(Files.readString(list).split(File.pathSeparator))
        .filter(entry -> entry.endsWith(".jar"))
        .map(Path::of)
        .toList();
  }
}
