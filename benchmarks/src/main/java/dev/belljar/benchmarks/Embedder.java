package dev.belljar.benchmarks;

import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.Limits;
import dev.belljar.Program;
import dev.belljar.Result;
import dev.belljar.Settings;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * An application that runs a workload through the library. Its arguments are {@code -cp PATH Main
 * ...}.
 */
public final class Embedder {
  static final Limits LIMITS =
      Limits.builder().heap(2000L << 20).cpu(Duration.ofDays(1)).time(Duration.ofDays(1)).build();

  private Embedder() {}

  /** The command for a JVM that has only the options which the manual asks of an embedder. */
  static List<String> command(Class<?> mainClass) {
    return List.of(
        Jvm.HOTSPOT.command().getFirst(),
        "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        System.getProperty("java.class.path"),
        mainClass.getName());
  }

  public static void main(String[] arguments) {
    Settings settings =
        Settings.builder()
            .classPath(
                Stream.of(arguments[1].split(File.pathSeparator, -1))
                    .map(Path::of)
                    .toArray(Path[]::new))
            .limits(LIMITS)
            .grants(Grants.none().allowRead(Path.of(System.getProperty("user.dir"))))
            .build();
    try (Engine engine = Engine.create()) {
      Result result =
          engine.run(
              Program.mainClass(arguments[2], Arrays.copyOfRange(arguments, 3, arguments.length)),
              settings);
      if (!result.succeeded()) throw new IllegalStateException(result.toString());
      System.out.print(result.stdout());
    }
  }
}
