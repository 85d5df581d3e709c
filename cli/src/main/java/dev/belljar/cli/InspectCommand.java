package dev.belljar.cli;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.explain.Words;
import dev.belljar.vm.inspect.ClassReport;
import dev.belljar.vm.inspect.LinkCheck;
import dev.belljar.vm.inspect.Rows;
import dev.belljar.vm.inspect.StaticLoader;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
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
final class InspectCommand implements Callable<Integer> {
  private static final int FOUND_FAULTS = 2;

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Jars and folders, as for run.")
  private @Nullable String classPath;

  @Option(names = "--json", description = "Write one JSON object.")
  private boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  @Parameters(
      paramLabel = "CLASS|JAR",
      description =
          "One class's name or file. Without one, the class path is checked. Jars are added to it, and without -cp folders too.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    try {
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
      Map<String, Object> report =
          report(entries.isEmpty() ? null : String.join(File.pathSeparator, entries), target, json);
      System.out.print(json ? TreeWriter.json(report) : TreeWriter.text(report));
      boolean clean =
          target == null
              ? report.values().stream()
                  .noneMatch(value -> value instanceof List<?> list && !list.isEmpty())
              : "passes".equals(report.get("verification"));
      return clean ? 0 : FOUND_FAULTS;
    } catch (UsageException e) {
      System.err.println("belljar: " + Words.printable(String.valueOf(e.getMessage())));
      return ExitStatus.BAD_USAGE;
    }
  }

  static Map<String, Object> report(
      @Nullable String classPath, @Nullable String target, boolean eachDuplicate) {
    if (classPath == null && target == null)
      throw new UsageException("name a class or a class path (see 'belljar inspect --help')");
    List<String> sources = new ArrayList<>();
    boolean isFile = target != null && target.endsWith(".class");
    if (isFile) sources.add(target);
    if (classPath != null)
      sources.addAll(List.of(ClassPaths.expandWildcards(classPath).split(File.pathSeparator, -1)));
    List<ClassPathEntry> entries =
        sources.stream().distinct().toList().parallelStream().map(ClassPathEntry::new).toList();

    Map<String, StaticLoader.Supplied> winners = new LinkedHashMap<>();
    for (ClassPathEntry entry : entries)
      for (ClassFile file : entry.classes)
        winners.putIfAbsent(file.name(), new StaticLoader.Supplied(file, entry.source));
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.INTERPRET))) {
      StaticLoader loader = new StaticLoader(engine.image(), winners);
      if (target != null)
        return ClassReport.of(
            loader, isFile ? onlyClass(entries.getFirst()) : target.replace('.', '/'));
      return Rows.of(
          "entries", entries.size(),
          "classes", winners.size(),
          "damaged", entries.stream().flatMap(entry -> entry.damage.stream()).toList(),
          "versionConflicts", versionConflicts(entries),
          "duplicates",
              eachDuplicate ? duplicates(entries, winners) : byPair(duplicates(entries, winners)),
          "brokenReferences", LinkCheck.of(loader, winners.values()));
    } catch (LinkageFailure failure) {
      throw new UsageException(
          "cannot load "
              + target
              + ": "
              + failure.errorClass().replace('/', '.')
              + ": "
              + failure.getMessage()
              + " (see 'belljar inspect -cp PATH')");
    }
  }

  private static String onlyClass(ClassPathEntry entry) {
    if (entry.classes.isEmpty())
      throw new UsageException(
          "cannot read "
              + entry.source
              + (entry.damage.isEmpty() ? "" : ": " + entry.damage.getFirst().get("problem")));
    return entry.classes.getFirst().name();
  }

  private static List<Map<String, Object>> versionConflicts(List<ClassPathEntry> entries) {
    Map<String, ClassPathEntry> firstWith = new TreeMap<>();
    List<Map<String, Object>> conflicts = new ArrayList<>();
    for (ClassPathEntry entry : entries) {
      entry.artifacts.forEach(
          (artifact, version) -> {
            ClassPathEntry first = firstWith.computeIfAbsent(artifact, _ -> entry);
            String used = first.artifacts.getOrDefault(artifact, version);
            if (!used.equals(version))
              conflicts.add(
                  Rows.of(
                      "artifact",
                      artifact,
                      "used",
                      used,
                      "usedFrom",
                      first.source,
                      "shadowed",
                      version,
                      "shadowedIn",
                      entry.source));
          });
    }
    return conflicts;
  }

  private static List<Map<String, Object>> duplicates(
      List<ClassPathEntry> entries, Map<String, StaticLoader.Supplied> winners) {
    List<Map<String, Object>> duplicates = new ArrayList<>();
    for (ClassPathEntry entry : entries) {
      for (ClassFile file : entry.classes) {
        StaticLoader.Supplied winner = winners.get(file.name());
        if (winner == null || winner.source().equals(entry.source)) continue;
        duplicates.add(
            Rows.of(
                "class",
                file.name().replace('/', '.'),
                "usedFrom",
                winner.source(),
                "shadowedIn",
                entry.source,
                "identical",
                Arrays.equals(file.bytes(), winner.file().bytes())));
      }
    }
    return duplicates;
  }

  /** Two versions of a library share hundreds of classes, which nobody wants to read. */
  private static List<Map<String, Object>> byPair(List<Map<String, Object>> duplicates) {
    var groups =
        duplicates.stream()
            .collect(
                Collectors.groupingBy(
                    row -> Arrays.asList(row.get("usedFrom"), row.get("shadowedIn")),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<Map<String, Object>> pairs = new ArrayList<>();
    groups.forEach(
        (pair, rows) -> {
          var differing = rows.stream().filter(row -> row.containsValue(false)).toList();
          String example =
              String.valueOf((differing.isEmpty() ? rows : differing).getFirst().get("class"));
          pairs.add(
              Rows.of(
                  "usedFrom",
                  pair.getFirst(),
                  "shadowedIn",
                  pair.getLast(),
                  "count",
                  rows.size(),
                  "differing",
                  differing.size(),
                  "example",
                  example));
        });
    return pairs;
  }
}
