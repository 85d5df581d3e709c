package dev.belljar.benchmarks.inputs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** The JDK's compiler, in this process. */
public final class Javac {
  private Javac() {}

  public static void compile(Path source, Path classes) {
    compile(List.of(source), classes);
  }

  public static void compile(List<Path> sources, Path classes, String... options) {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-d", classes.toString()));
    sources.forEach(source -> arguments.add(source.toString()));
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    if (javac.run(System.err, System.err, arguments.toArray(String[]::new)) != 0) {
      throw new IllegalStateException("cannot compile " + sources);
    }
  }
}
