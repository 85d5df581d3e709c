package dev.belljar.cli.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.belljar.GarbageCollector;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.cli.options.LimitOption;
import dev.belljar.cli.options.UsageException;
import dev.belljar.grading.job.Job;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job from its line. It reads on after a bad field, to find the id for the complaint. */
final class JobParser {
  private static final String FIELDS =
      "id, classpath, main, source, options, args, stdin, collector, pauseGoal, "
          + Stream.of(LimitOption.values())
              .map(LimitOption::field)
              .collect(Collectors.joining(", "));

  /** The options that a job may give. Others could write the host's files, or lift a limit. */
  private static final Pattern OPTIONS =
      Pattern.compile("(?s)(-D|-ea|-da|--add-(opens|exports|reads)=).*");

  /** Those that tune a collector, within the job's limits. */
  private static final Pattern COLLECTOR_OPTIONS =
      Pattern.compile(
          "-XX:(ParallelGCThreads|ConcGCThreads|GCTimeRatio|G1HeapRegionSize"
              + "|CMSInitiatingOccupancyFraction|InitiatingHeapOccupancyPercent)=.*");

  /** The most characters that a string of the result can have. */
  private static final long MAX_OUTPUT = Integer.MAX_VALUE;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Lines.MAX_LENGTH).build())
          .build();

  private final Lines.Line line;
  private final Limits.Builder limits = Limits.builder();
  private final List<Path> classPath = new ArrayList<>();
  private @Nullable Object id;
  private @Nullable String main;
  private @Nullable Path source;
  private List<String> options = List.of();
  private List<String> arguments = List.of();
  private String stdin = "";
  private @Nullable GarbageCollector collector;
  private @Nullable Duration pauseGoal;
  private @Nullable String complaint;

  JobParser(Lines.Line line) {
    this.line = line;
  }

  /** A string or a number, once {@link #parse} has come to it. */
  @Nullable Object id() {
    return id;
  }

  /**
   * @throws UsageException if the line is not a job
   */
  Job parse() {
    int unreadable = line.text().indexOf(Lines.UNREADABLE);
    if (unreadable >= 0)
      complain(
          "not UTF-8 at column "
              + (unreadable + 1)
              + ": save the file as UTF-8, or as UTF-16 with a byte order mark");
    try (JsonParser json = JSON.createParser(line.text().replace(Lines.UNREADABLE, " "))) {
      if (json.nextToken() != JsonToken.START_OBJECT)
        throw new UsageException(
            "expected a JSON object on one line, such as {\"source\": \"Main.java\"}");
      for (String field = json.nextFieldName(); field != null; field = json.nextFieldName())
        readField(field, json);
      if (json.nextToken() != null)
        complain("there is more after the job: each needs a line of its own");
    } catch (JsonProcessingException e) {
      complain(
          "not valid JSON at column "
              + (e.getLocation() == null ? 1 : e.getLocation().getColumnNr())
              + ": "
              + e.getOriginalMessage().replaceAll(" \\(start marker.*", ""));
    } catch (IOException e) {
      complain("not valid JSON: " + e.getMessage());
    }
    if (line.isCut()) throw new UsageException("longer than " + (Lines.MAX_LENGTH >> 20) + " MiB");
    if ((main == null) == (source == null))
      complain("a job needs either the field 'main' or the field 'source'");
    if (main != null && classPath.isEmpty())
      complain("field 'classpath': a job with 'main' needs a list of folders and jars");
    if (complaint != null) throw new UsageException(complaint);
    limits.output(Math.min(limits.build().output(), MAX_OUTPUT));
    return new Job(
        List.copyOf(classPath),
        main,
        source,
        options,
        arguments,
        stdin,
        limits.build(),
        collector,
        pauseGoal);
  }

  private void readField(String field, JsonParser json) throws IOException {
    var object = json.getParsingContext();
    try {
      if (json.nextToken() != JsonToken.VALUE_NULL) readValue(field, json);
    } catch (IllegalArgumentException e) {
      complain("field '" + field + "': " + e.getMessage());
      while (json.getParsingContext() != object) json.nextToken();
    }
  }

  private void readValue(String field, JsonParser json) throws IOException {
    switch (field) {
      case "id" ->
          id =
              json.currentToken().isNumeric()
                  ? json.getDecimalValue()
                  : string(json, "a string or a number");
      case "classpath" -> {
        for (String entry : strings(json)) addToClassPath(entry);
      }
      case "main" -> main = nonEmpty(string(json, "a class name"));
      case "source" -> source = sourceFile(nonEmpty(string(json, "a path")));
      case "options" -> options = checked(strings(json));
      case "args" -> arguments = strings(json);
      case "stdin" -> stdin = string(json, "a string");
      case "collector" -> collector = collectorNamed(string(json, "a collector's name"));
      case "pauseGoal" -> pauseGoal = Limits.parseTime(json.getText());
      default -> {
        LimitOption limit = LimitOption.ofField(field);
        if (limit == null) throw new UsageException("unknown; the fields are " + FIELDS);
        limit.set(limits, json.getText());
      }
    }
  }

  private void addToClassPath(String entry) {
    if (!entry.endsWith("*") && !Files.exists(Path.of(nonEmpty(entry))))
      throw new UsageException("there is no file or folder " + entry);
    // An empty part would stand for the working directory.
    for (String part : entry.split(File.pathSeparator, -1))
      if (!part.isEmpty()) classPath.addAll(Settings.builder().classPath(part).build().classPath());
  }

  private static GarbageCollector collectorNamed(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "serial" -> GarbageCollector.SERIAL;
      case "parnew" -> GarbageCollector.PAR_NEW;
      case "parallel" -> GarbageCollector.PARALLEL;
      case "cms" -> GarbageCollector.CONCURRENT_MARK_SWEEP;
      case "g1" -> GarbageCollector.G1;
      default ->
          throw new UsageException(
              "expected serial, parnew, parallel, cms or g1, not '" + name + "'");
    };
  }

  private static List<String> checked(List<String> options) {
    for (String option : options)
      if (!OPTIONS.matcher(option).matches() && !COLLECTOR_OPTIONS.matcher(option).matches())
        throw new UsageException(
            "expected -D, -ea, -da, --add-opens=, --add-exports=, --add-reads= or a collector's tuning, not '"
                + option
                + "'");
    return options;
  }

  private static Path sourceFile(String name) {
    Path file = Path.of(name).toAbsolutePath();
    if (!Files.isRegularFile(file) || !Files.isReadable(file))
      throw new UsageException("cannot read the file " + name);
    return file;
  }

  private static String nonEmpty(String text) {
    if (text.isEmpty()) throw new UsageException("must not be empty");
    return text;
  }

  private static String string(JsonParser json, String expected) throws IOException {
    if (json.currentToken() != JsonToken.VALUE_STRING)
      throw new UsageException("expected " + expected);
    return json.getText();
  }

  private static List<String> strings(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.START_ARRAY)
      throw new UsageException("expected a list of strings");
    List<String> all = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) all.add(string(json, "a list of strings"));
    return all;
  }

  private void complain(String problem) {
    if (complaint == null) complaint = problem;
  }
}
