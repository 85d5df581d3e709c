package dev.belljar.cli.test;

import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.cli.messages.FileProblems;
import dev.belljar.cli.options.GrantOption;
import dev.belljar.cli.options.LimitOption;
import dev.belljar.cli.options.ParallelOption;
import dev.belljar.cli.options.UsageException;
import dev.belljar.grading.course.Course;
import dev.belljar.grading.course.Grader;
import dev.belljar.grading.course.Submission;
import dev.belljar.grading.results.GradeBook;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belljar test}: submissions in, grades out. */
@Command(
    name = "test",
    description = "Grade submissions with JUnit tests, each test in a fresh isolate with limits.",
    customSynopsis = "belljar test --tests DIR|JAR [-cp LIBS] [OPTIONS] SUBMISSION...",
    sortOptions = false,
    preprocessor = TestCommand.JavaSizes.class,
    footer = {
      "",
      "The limits and grants hold for each test.",
      "",
      "Example:",
      "  belljar test --tests tests -cp 'lib/*' --max-cpu=2s --out grades submissions/*"
    })
public final class TestCommand implements Callable<Integer> {
  private final Limits.Builder limits = Limits.builder();
  private int seeds;

  @Option(
      names = "--tests",
      required = true,
      paramLabel = "DIR|JAR",
      description = "The tests, as sources or classes, for JUnit 4, 5 or 6.")
  private Path tests = Path.of("");

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "LIBS",
      description = "Libraries for tests and submissions. JUnit is bundled.")
  private List<String> classPaths = new ArrayList<>();

  @Option(
      names = "--files",
      paramLabel = "DIR",
      description = "Copy its contents into each test's working folder.")
  private @Nullable Path files;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write grades.csv, and JUnit XML and results.json for each submission.")
  private @Nullable Path out;

  @Option(names = "--json", description = "Print a line of JSON for each test, and no table.")
  private boolean json;

  @Option(names = "--coverage", description = "Measure line coverage with JaCoCo.")
  private boolean coverage;

  @Mixin private ParallelOption parallel = new ParallelOption();

  @Mixin private GrantOption.Mixin granted = new GrantOption.Mixin();

  @Parameters(
      arity = "1..*",
      paramLabel = "SUBMISSION",
      description = "A folder, a zip, a jar or one file.")
  private List<Path> paths = new ArrayList<>();

  @Option(names = "--max-cpu", paramLabel = "TIME", description = "Default: 10s.")
  void cpu(String value) {
    LimitOption.CPU.setOption(limits, value);
  }

  @Option(names = "--max-time", paramLabel = "TIME", description = "Default: 30s.")
  void time(String value) {
    LimitOption.TIME.setOption(limits, value);
  }

  @Option(
      names = "--max-fuel",
      paramLabel = "N",
      description = "Work, in bytecodes. Default: none.")
  void fuel(String value) {
    LimitOption.FUEL.setOption(limits, value);
  }

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "Run each test under N thread schedules, to catch races.")
  void seeds(int count) {
    if (count < 1) throw UsageException.invalid("--seeds=" + count, "expected at least 1");
    seeds = count;
  }

  @Option(names = "--max-heap", paramLabel = "SIZE", description = "Or -Xmx. Default: 256m.")
  void heap(String value) {
    LimitOption.HEAP.setOption(limits, "--max-heap", value);
  }

  @Option(names = "--max-stack", paramLabel = "SIZE", description = "Or -Xss. Default: 1m.")
  void stack(String value) {
    LimitOption.STACK.setOption(limits, "--max-stack", value);
  }

  @Option(names = "--max-output", paramLabel = "SIZE", description = "Default: 16m.")
  void output(String value) {
    LimitOption.OUTPUT.setOption(limits, value);
  }

  @Option(names = "--max-threads", paramLabel = "N", description = "Default: 64.")
  void threads(String value) {
    LimitOption.THREADS.setOption(limits, value);
  }

  @Option(names = "--max-open-files", paramLabel = "N", description = "Default: 256.")
  void openFiles(String value) {
    LimitOption.OPEN_FILES.setOption(limits, value);
  }

  /** Takes the sizes as {@code java} spells them, with no separator before the value. */
  static final class JavaSizes implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      words.replaceAll(
          word -> word.replaceFirst("^-Xmx", "--max-heap=").replaceFirst("^-Xss", "--max-stack="));
      return false;
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!Files.exists(tests)) throw UsageException.invalid("--tests " + tests, "it does not exist");
    if (files != null && !Files.isDirectory(files))
      throw UsageException.invalid("--files " + files, "it is not a folder");
    List<Submission> submissions = Submission.at(paths, Set.of(GradeBook.SUMMARY));
    Course course =
        new Course(tests, libraries(), files, limits.build(), granted.grants(), seeds, coverage);
    try (Grader grader = new Grader(course, parallel.count())) {
      // A signal must not leave temporary folders behind.
      Runtime.getRuntime().addShutdownHook(new Thread(grader::close));
      if (!grader.replacedLibraries().isEmpty())
        System.err.println(
            "belljar: the JUnit on -cp lacks its launcher or an engine, so the bundled one replaces "
                + grader.replacedLibraries().stream()
                    .map(jar -> jar.getFileName().toString())
                    .collect(Collectors.joining(", ")));
      try (GradeBook book = openBook();
          Display display = new Display(submissions, json, coverage, book)) {
        grader.grade(submissions, display);
      }
    }
    return 0;
  }

  private List<Path> libraries() {
    List<Path> all = new ArrayList<>();
    for (String classPath : classPaths) {
      // An empty part would stand for the working directory, and show the tests to submissions.
      for (String part : classPath.split(File.pathSeparator)) {
        if (part.isEmpty()) continue;
        if (!Files.exists(Path.of(part.replaceFirst("\\*$", ""))))
          throw UsageException.invalid("-cp " + classPath, "there is no file or folder " + part);
        all.addAll(Settings.builder().classPath(part).build().classPath());
      }
    }
    Path secret = tests.toAbsolutePath().normalize();
    for (Path entry : all)
      if (secret.startsWith(entry.normalize()))
        throw UsageException.invalid(
            "-cp " + entry, "it holds the tests, which submissions could then read");
    return all;
  }

  private @Nullable GradeBook openBook() {
    try {
      return out == null ? null : new GradeBook(out, coverage);
    } catch (IOException e) {
      throw UsageException.invalid("--out " + out, FileProblems.of(e));
    }
  }
}
