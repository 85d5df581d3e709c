package dev.belljar.benchmarks;

import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** The JDK's compiler, in this process. */
final class Javac {
  private Javac() {}

  static void compile(Path source, Path classes) {
    if (ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(System.out, System.err, "-d", classes.toString(), source.toString())
        != 0) throw new IllegalStateException("cannot compile " + source);
  }
}
