package dev.belljar.cli.inspect;

import dev.belljar.Examination;
import dev.belljar.Explanation;
import dev.belljar.cli.options.UsageException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belljar inspect}: a class or a class path, without running anything. */
@Command(
    name = "inspect",
    description = "Show a class, or check a class path, without running anything.",
    footer = {
      "",
      "Examples:",
      "  belljar inspect -cp 'app.jar:lib/*'",
      "  belljar inspect app.jar lib/*.jar",
      "  belljar inspect -cp app.jar com.example.Main"
    })
public final class InspectCommand implements Callable<Integer> {
  private static final int FOUND_FAULTS = 2;

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Jars and folders, as for run.")
  private @Nullable String classPath;

  @Option(names = "--json", description = "Write one JSON object.")
  private boolean json;

  @Parameters(
      paramLabel = "CLASS|JAR",
      description =
          "One class's name or file. Without one, the class path is checked. Jars are added to it, and without -cp folders too.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    List<String> entries = new ArrayList<>(classPath == null ? List.of() : List.of(classPath));
    String target = null;
    for (String word : words) {
      if (word.toLowerCase(Locale.ROOT).endsWith(".jar")
          || (classPath == null && new File(word).isDirectory())) entries.add(word);
      else if (target == null) target = word;
      else
        throw new UsageException(
            "only one class can be shown, but both " + target + " and " + word + " are named");
    }
    if (entries.isEmpty() && target == null)
      throw new UsageException("name a class or a class path (see 'belljar inspect --help')");
    String path = String.join(File.pathSeparator, entries);
    Examination found = target == null ? Examination.ofClassPath(path) : examine(target, path);
    System.out.print(json ? found.json() : found.text());
    return found.isClean() ? 0 : FOUND_FAULTS;
  }

  private static Examination examine(String target, String path) {
    try {
      return Examination.ofClass(target, path);
    } catch (IllegalArgumentException e) {
      throw new UsageException(Explanation.printable(String.valueOf(e.getMessage())));
    }
  }
}
