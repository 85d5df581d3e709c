package dev.belljar.grading.course;

import dev.belljar.Compilation;
import dev.belljar.files.Sources;
import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.trial.TestResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A course's tests, which are compiled against each submission unless they came as classes. */
final class Suite {
  private static final int MAX_BUILDS = 32;
  private static final Pattern MESSAGE = Pattern.compile("(?m)^(.+\\.java):\\d+: (error|warning)");
  private static final Pattern HAS_TESTS = Pattern.compile("@(\\w+\\.)*\\w*Test|\\bextends\\b");

  /**
   * The tests as one submission gets them.
   *
   * @param failures for the test classes that do not compile against it
   */
  record Build(
      Map<String, byte[]> classFiles, Map<String, byte[]> resources, List<TestResult> failures) {

    byte @Nullable [] read(String path) {
      return classFiles.getOrDefault(path, resources.get(path));
    }

    List<String> classNames() {
      return classFiles.keySet().stream()
          .filter(path -> !path.endsWith("package-info.class"))
          .map(Suite::className)
          .toList();
    }
  }

  private final Project project;
  private final Surface surface;
  private final Set<String> classNames = new HashSet<>();
  private final Map<Set<String>, Build> builds = new LinkedHashMap<>(16, 0.75f, true);

  Suite(Path path) throws IOException {
    try {
      project = Project.read(path, _ -> true);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the tests in " + path + ": " + e.getMessage(), e);
    }
    if (project.sources().files().isEmpty() && project.classFiles().isEmpty())
      throw new IllegalArgumentException("there are no sources or classes of tests in " + path);
    project.classFiles().keySet().forEach(file -> classNames.add(className(file)));
    project.sources().files().forEach((name, bytes) -> classNames.add(classOf(name, bytes)));
    surface =
        new Surface(
            project.sources().files().values().stream()
                .map(Suite::text)
                .collect(Collectors.joining("\n")));
  }

  private static String text(byte[] source) {
    boolean isWide = source.length > 0 && Byte.toUnsignedInt(source[0]) >= 0xFE;
    return new String(source, isWide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
  }

  private static String className(String path) {
    return path.substring(0, path.lastIndexOf('.')).replace('/', '.');
  }

  private static String classOf(String name, byte[] source) {
    return className(Project.pathOf(name, source));
  }

  Set<String> resourceNames() {
    return project.resources().keySet();
  }

  /** Whether a submission's source file is its own copy of one of the tests. */
  boolean replaces(String name, byte[] source) {
    return !name.endsWith("package-info.java") && classNames.contains(classOf(name, source));
  }

  Build buildFor(Map<String, byte[]> submission, Compiler compiler)
      throws IOException, InterruptedException {
    if (project.sources().files().isEmpty())
      return new Build(project.classFiles(), project.resources(), List.of());
    Set<String> key;
    try {
      key = surface.of(submission);
    } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
      return compile(submission, compiler);
    }
    synchronized (builds) {
      Build known = builds.get(key);
      if (known != null) return known;
    }
    Build build = compile(submission, compiler);
    if (build.failures.isEmpty()) remember(key, build);
    return build;
  }

  private void remember(Set<String> key, Build build) {
    synchronized (builds) {
      builds.put(key, build);
      if (builds.size() > MAX_BUILDS) builds.remove(builds.keySet().iterator().next());
    }
  }

  /** Leaves out the files that have errors until the rest compiles. */
  private Build compile(Map<String, byte[]> submission, Compiler compiler)
      throws IOException, InterruptedException {
    List<TestResult> failures = new ArrayList<>();
    StringBuilder ofHelpers = new StringBuilder();
    for (Sources left = project.sources(); !left.files().isEmpty(); ) {
      try (Compilation compilation = compiler.compile(left, submission)) {
        if (compilation.mainClass().isPresent())
          return new Build(compilation.classFiles(), project.resources(), failures);
        Map<String, String> errors = errorsByFile(compilation.result().stderr());
        errors.keySet().retainAll(left.files().keySet());
        if (errors.isEmpty()) {
          failures.add(Compiler.failure(compilation));
          break;
        }
        for (var file : left.files().entrySet()) {
          String messages = errors.get(file.getKey());
          if (messages == null) continue;
          if (HAS_TESTS.matcher(text(file.getValue())).find())
            failures.add(
                TestResult.notRun(
                    classOf(file.getKey(), file.getValue()),
                    Verdict.COMPILE_ERROR,
                    ofHelpers + messages));
          else ofHelpers.append(messages);
        }
        left = left.filter(name -> !errors.containsKey(name));
      }
    }
    return new Build(Map.of(), project.resources(), failures);
  }

  private static Map<String, String> errorsByFile(String all) {
    String messages = all.replaceAll("(?m)^(\\d+ (error|warning)s?|Note: .*)\n", "");
    Map<String, String> errors = new HashMap<>();
    var starts = MESSAGE.matcher(messages).results().toList();
    for (int i = 0; i < starts.size(); i++) {
      int end = i + 1 < starts.size() ? starts.get(i + 1).start() : messages.length();
      if (starts.get(i).group(2).equals("error"))
        errors.merge(
            starts.get(i).group(1), messages.substring(starts.get(i).start(), end), String::concat);
    }
    return errors;
  }
}
