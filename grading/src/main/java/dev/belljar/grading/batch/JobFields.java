package dev.belljar.grading.batch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.belljar.GarbageCollector;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.grading.job.Job;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the fields of one job, and makes the job from them. The first complaint stands. */
final class JobFields {
  private static final String FIELDS =
      "id, classpath, main, source, options, args, properties, env, assertions, stdin, stdinFile, stdoutFile, files, collect, interactor, collector, pauseGoal, deterministic, seed, "
          + Stream.of(JobLimit.values()).map(JobLimit::field).collect(Collectors.joining(", "));

  /** The options that a job may give. Others could write the host's files, or lift a limit. */
  private static final Pattern OPTIONS =
      Pattern.compile("(?s)(-D|-ea|-da|--add-(opens|exports|reads)=).*");

  /** Those that tune a collector, within the job's limits. */
  private static final Pattern COLLECTOR_OPTIONS =
      Pattern.compile(
          "-XX:(ParallelGCThreads|ConcGCThreads|GCTimeRatio|G1HeapRegionSize"
              + "|CMSInitiatingOccupancyFraction|InitiatingHeapOccupancyPercent)=.*");

  /** The most characters that a string of the result can have. */
  private static final long MAX_CAPTURED = Integer.MAX_VALUE;

  /** The default limit on output that goes to a file or to an interactor. */
  private static final long STREAMED_OUTPUT = 1L << 30;

  private final Path folder;
  private final boolean isInteractor;
  private final Limits.Builder limits = Limits.builder();
  private final Settings.Builder settings = Settings.builder();
  private final List<Path> classPath = new ArrayList<>();
  private final List<Path> sources = new ArrayList<>();
  private final Map<String, Path> files = new LinkedHashMap<>();
  private final List<Job.Wanted> collect = new ArrayList<>();
  private @Nullable Object id;
  private @Nullable String main;
  private List<String> arguments = List.of();
  private @Nullable Path stdinFile;
  private @Nullable Path stdoutFile;
  private @Nullable Job interactor;
  private @Nullable Boolean isDeterministic;
  private @Nullable Long seed;
  private boolean hasStdin;
  private boolean limitsOutput;
  private @Nullable String complaint;

  JobFields(Path folder, boolean isInteractor) {
    this.folder = folder;
    this.isInteractor = isInteractor;
  }

  @Nullable Object id() {
    return id;
  }

  void complain(String problem) {
    if (complaint == null) complaint = problem;
  }

  /** Reads up to the end of the object that the parser has entered. */
  void read(JsonParser json) throws IOException {
    var object = json.getParsingContext();
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      try {
        if (json.nextToken() != JsonToken.VALUE_NULL) readValue(field, json);
      } catch (IllegalArgumentException e) {
        complain("field '" + field + "': " + e.getMessage());
        while (json.getParsingContext() != object) json.nextToken();
      }
    }
  }

  Job toJob() {
    boolean isJoined = isInteractor || interactor != null;
    if (main == null && sources.isEmpty())
      complain("a job needs either the field 'main' or the field 'source'");
    if (sources.isEmpty() && classPath.isEmpty())
      complain("field 'classpath': a job with 'main' needs a list of folders and jars");
    if (hasStdin && stdinFile != null) complain("give 'stdin' or 'stdinFile', not both");
    if (stdinFile != null && stdinFile.equals(stdoutFile) && Files.isRegularFile(stdinFile))
      complain("'stdoutFile' would overwrite 'stdinFile'");
    if (isJoined && (hasStdin || stdinFile != null || stdoutFile != null))
      complain("a job and its interactor use each other's streams: give input in 'files'");
    if (seed != null && Boolean.FALSE.equals(isDeterministic))
      complain("a 'seed' makes a job deterministic: leave out one of the two fields");
    if (complaint != null) throw new IllegalArgumentException(complaint);
    if (seed != null || Boolean.TRUE.equals(isDeterministic))
      settings.deterministic(seed == null ? 0 : seed);
    if (!isJoined && stdoutFile == null)
      limits.output(Math.min(limits.build().output(), MAX_CAPTURED));
    else if (!limitsOutput) limits.output(STREAMED_OUTPUT);
    return new Job(
        List.copyOf(sources),
        main,
        arguments,
        settings.classPath(classPath).limits(limits.build()).build(),
        stdinFile,
        stdoutFile,
        files,
        collect,
        interactor);
  }

  private void readValue(String field, JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    switch (field) {
      case "id" ->
          id = token.isNumeric() ? json.getDecimalValue() : string(json, "a string or a number");
      case "classpath" -> strings(json).forEach(this::addToClassPath);
      case "main" -> main = nonEmpty(string(json, "a class name"));
      case "source" -> {
        for (String name :
            token == JsonToken.START_ARRAY ? strings(json) : List.of(string(json, "a path")))
          sources.add(readable(name));
      }
      case "options" -> strings(json).forEach(this::addOption);
      case "args" -> arguments = strings(json);
      case "properties" -> pairs(json).forEach(settings::property);
      case "env" -> pairs(json).forEach(this::addVariable);
      case "assertions" -> settings.assertions(flag(json));
      case "deterministic" -> isDeterministic = flag(json);
      case "seed" -> {
        if (token != JsonToken.VALUE_NUMBER_INT)
          throw new IllegalArgumentException("expected a whole number");
        seed = json.getLongValue();
      }
      case "stdin" -> {
        settings.stdin(string(json, "a string"));
        hasStdin = true;
      }
      case "stdinFile" -> stdinFile = notAFolder(readable(string(json, "a path")));
      case "stdoutFile" -> stdoutFile = writable(string(json, "a path"));
      case "files" -> readFiles(json);
      case "collect" -> readCollect(json);
      case "interactor" -> readInteractor(json);
      case "collector" -> settings.collector(collectorNamed(string(json, "a collector's name")));
      case "pauseGoal" -> settings.pauseGoal(Limits.parseTime(json.getText()));
      default -> {
        JobLimit limit = JobLimit.ofField(field);
        if (limit == null) throw new IllegalArgumentException("unknown; the fields are " + FIELDS);
        limit.set(limits, json.getText());
        limitsOutput |= limit == JobLimit.OUTPUT;
      }
    }
  }

  private static boolean flag(JsonParser json) throws IOException {
    if (!json.currentToken().isBoolean())
      throw new IllegalArgumentException("expected true or false");
    return json.getBooleanValue();
  }

  private void readFiles(JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.START_OBJECT) {
      pairs(json).forEach((name, path) -> files.put(inside(name), readable(path)));
      return;
    }
    for (String path : strings(json)) {
      Path file = readable(path);
      if (files.put(String.valueOf(file.normalize().getFileName()), file) != null)
        throw new IllegalArgumentException("two files are named " + file.getFileName());
    }
  }

  private void readCollect(JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.START_OBJECT)
      pairs(json).forEach((name, to) -> collect.add(new Job.Wanted(inside(name), writable(to))));
    else
      strings(json).stream()
          .distinct()
          .forEach(name -> collect.add(new Job.Wanted(inside(name), null)));
  }

  private void readInteractor(JsonParser json) throws IOException {
    if (isInteractor)
      throw new IllegalArgumentException("an interactor cannot have one of its own");
    if (json.currentToken() != JsonToken.START_OBJECT)
      throw new IllegalArgumentException("expected a job");
    JobFields fields = new JobFields(folder, /* isInteractor= */ true);
    fields.read(json);
    interactor = fields.toJob();
  }

  private void addToClassPath(String entry) {
    if (!entry.endsWith("*") && !Files.exists(folder.resolve(nonEmpty(entry))))
      throw new IllegalArgumentException("there is no file or folder " + entry);
    // An empty part would stand for the working directory.
    for (String part : entry.split(File.pathSeparator, -1))
      if (!part.isEmpty())
        classPath.addAll(
            Settings.builder().classPath(folder.resolve(part).toString()).build().classPath());
  }

  private void addOption(String option) {
    if (!COLLECTOR_OPTIONS.matcher(option).matches() && !OPTIONS.matcher(option).matches())
      throw new IllegalArgumentException(
          "expected -D, -ea, -da, --add-opens=, --add-exports=, --add-reads= or a collector's tuning, not '"
              + option
              + "'");
    settings.options(option);
  }

  private void addVariable(String name, String value) {
    if (name.isEmpty() || name.contains("=") || (name + value).contains("\0"))
      throw new IllegalArgumentException("'" + name + "' cannot be a variable with that value");
    settings.variable(name, value);
  }

  private static GarbageCollector collectorNamed(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "serial" -> GarbageCollector.SERIAL;
      case "parnew" -> GarbageCollector.PAR_NEW;
      case "parallel" -> GarbageCollector.PARALLEL;
      case "cms" -> GarbageCollector.CONCURRENT_MARK_SWEEP;
      case "g1" -> GarbageCollector.G1;
      default ->
          throw new IllegalArgumentException(
              "expected serial, parnew, parallel, cms or g1, not '" + name + "'");
    };
  }

  private Path readable(String name) {
    Path file = folder.resolve(nonEmpty(name)).toAbsolutePath();
    if (!Files.isReadable(file)) throw new IllegalArgumentException("cannot read the file " + name);
    return file;
  }

  private Path writable(String name) {
    Path file = notAFolder(folder.resolve(nonEmpty(name)).toAbsolutePath());
    if (!Files.isDirectory(file.resolveSibling(".")))
      throw new IllegalArgumentException("there is no folder for " + name);
    return file;
  }

  private static Path notAFolder(Path file) {
    if (Files.isDirectory(file)) throw new IllegalArgumentException(file + " is a folder");
    return file;
  }

  private static String inside(String name) {
    Path path = Path.of(nonEmpty(name)).normalize();
    if (path.isAbsolute() || path.startsWith(".."))
      throw new IllegalArgumentException("'" + name + "' leads out of the working folder");
    return name;
  }

  private static String nonEmpty(String text) {
    if (text.isEmpty()) throw new IllegalArgumentException("must not be empty");
    return text;
  }

  private static String string(JsonParser json, String expected) throws IOException {
    if (json.currentToken() != JsonToken.VALUE_STRING)
      throw new IllegalArgumentException("expected " + expected);
    return json.getText();
  }

  private static List<String> strings(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.START_ARRAY)
      throw new IllegalArgumentException("expected a list of strings");
    List<String> all = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) all.add(string(json, "a list of strings"));
    return all;
  }

  /** A number or a truth value stands for its text. */
  private static Map<String, String> pairs(JsonParser json) throws IOException {
    String expectation = "expected an object of strings";
    if (json.currentToken() != JsonToken.START_OBJECT)
      throw new IllegalArgumentException(expectation);
    Map<String, String> all = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      if (!value.isScalarValue()) throw new IllegalArgumentException(expectation);
      if (value != JsonToken.VALUE_NULL) all.put(nonEmpty(name), json.getText());
    }
    return all;
  }
}
