import dev.belljar.Compilation;
import dev.belljar.Engine;
import dev.belljar.Limits;
import dev.belljar.Outcome;
import dev.belljar.Program;
import dev.belljar.Result;
import dev.belljar.Settings;
import dev.belljar.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Grades each file in {@code submissions} on each pair of {@code tests/NAME.in} and {@code
 * NAME.out}. The arguments are the folder that holds both, and a folder for compiled classes.
 */
public final class Autograder {
  private static final Limits PER_TEST =
      Limits.builder().heap(32 << 20).cpu(Duration.ofSeconds(1)).output(64 << 10).build();
  private static final Settings COMPILER =
      Settings.of(Limits.builder().cpu(Duration.ofMinutes(1)).time(Duration.ofMinutes(2)).build());

  public static void main(String[] args) throws IOException {
    Path course = Path.of(args[0]);
    List<Path> inputs = filesIn(course.resolve("tests"), ".in");
    try (Engine engine = Engine.create()) {
      for (Path submission : filesIn(course.resolve("submissions"), ".java")) {
        String name = submission.getFileName().toString();
        Path classes = Path.of(args[1], name);
        Compilation compilation = engine.compile(submission, classes, COMPILER);
        String verdict =
            compilation.mainClass().isEmpty()
                ? "does not compile"
                : grade(engine, classes, compilation.mainClass().get(), inputs);
        System.out.println(name + ": " + verdict);
      }
    }
  }

  private static String grade(Engine engine, Path classes, String main, List<Path> inputs)
      throws IOException {
    // Loads the classes once. Each test still gets fresh statics, and never sees the answers.
    try (Snapshot loaded = engine.preload(Settings.builder().classPath(classes).build())) {
      for (Path input : inputs) {
        String test = input.getFileName().toString().replace(".in", "");
        Settings settings =
            Settings.builder().limits(PER_TEST).stdin(Files.readString(input)).build();
        Result result = loaded.run(Program.mainClass(main), settings);
        String expected = Files.readString(input.resolveSibling(test + ".out"));
        if (!result.succeeded() || !result.stdout().strip().equals(expected.strip()))
          return "test " + test + ": " + describe(result.outcome());
      }
    }
    return "passed " + inputs.size() + " tests";
  }

  private static String describe(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Exited(int status) -> status == 0 ? "wrong answer" : "exit status " + status;
      case Outcome.Threw(var exception) -> "threw " + exception.typeName();
      case Outcome.OutOfMemory _ -> "out of memory";
      case Outcome.Exceeded(var limit) -> "over the " + limit + " limit";
      case Outcome.Killed _, Outcome.Crashed _ -> outcome.toString();
    };
  }

  private static List<Path> filesIn(Path folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
