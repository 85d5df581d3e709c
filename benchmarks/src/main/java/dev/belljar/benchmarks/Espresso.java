package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import dev.belljar.benchmarks.inputs.Javac;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** GraalVM's JVM in Java, with the Graal compiler, on the JDK that runs the other JVMs. */
final class Espresso {
  static final String NAME = "Espresso";

  private Espresso() {}

  /** Fetches Espresso if need be, and compiles its launcher into {@code classes}. */
  static Jvm install(Path repository, Path classes) throws IOException, InterruptedException {
    Path folder = repository.resolve("benchmarks/espresso");
    List<Path> jars = Jars.of(folder, repository);
    Javac.compile(List.of(folder.resolve("Espresso.java")), classes, "-cp", Jars.join(jars));

    // The JDK has an empty module of the compiler's name, which only an upgrade can replace.
    Map<Boolean, List<Path>> isCompiler =
        jars.stream()
            .collect(
                Collectors.partitioningBy(
                    jar -> jar.getFileName().toString().startsWith("compiler-")));
    List<String> command = new ArrayList<>(Jvm.HOTSPOT.command());
    command.addAll(
        List.of(
            // Its interpreted frames are too large for deep recursion on the usual stack.
            "-Xss64m",
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+EnableJVMCI",
            "--upgrade-module-path=" + Jars.join(isCompiler.getOrDefault(true, List.of())),
            "--module-path=" + Jars.join(isCompiler.getOrDefault(false, List.of())),
            "--add-modules=org.graalvm.polyglot,org.graalvm.truffle",
            "--enable-native-access=org.graalvm.truffle",
            "--sun-misc-unsafe-memory-access=allow",
            "--class-path=" + classes,
            "Espresso"));
    return new Jvm(NAME, command);
  }
}
