package dev.belljar.internal.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.LogOutput;
import dev.belljar.vm.options.LogOutput.Decorator;
import dev.belljar.vm.options.LogTopic;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code -Xlog:SELECTORS:OUTPUT:DECORATORS}, and the older options that stand for one of those. */
public final class LogOptions {
  /** Where the lines go that are not for a file. */
  public interface Console {
    Consumer<String> lines(boolean standardError);
  }

  private final OptionPaths paths;

  /** Options that name the same output add up. */
  private final Map<String, Set<LogTopic>> topicsByOutput = new LinkedHashMap<>();

  private final Map<String, Set<Decorator>> decoratorsByOutput = new LinkedHashMap<>();

  private final List<String> notices;

  /** {@code -Xloggc}, which takes what the next two would print. */
  private @Nullable String gcFile;

  private boolean printsGc;
  private boolean printsGcDetails;

  /**
   * @param notices takes a line for each part of an option that is not obeyed
   */
  LogOptions(OptionPaths paths, List<String> notices) {
    this.paths = paths;
    this.notices = notices;
  }

  /** Takes the option, or returns false if it is not one of these. */
  boolean accept(String option) {
    switch (option) {
      case "-verbose:gc" -> configure(option, "gc");
      case "-XX:+PrintGC" -> printsGc = true;
      case "-verbose", "-verbose:class" -> configure(option, "class+load,class+unload");
      case "-XX:+PrintGCDetails" -> printsGcDetails = true;
      case "-XX:+PrintTenuringDistribution" -> configure(option, "gc+age=trace");
      case "-Xlog" -> configure(option, "all");
      case "-Xlog:disable" -> topicsByOutput.clear();
      case "-XX:-PrintGC" -> printsGc = false;
      case "-XX:-PrintGCDetails" -> printsGcDetails = false;
      default -> {
        if (option.startsWith("-Xloggc:")) {
          gcFile = option.substring("-Xloggc:".length());
          if (gcFile.isEmpty()) throw OptionException.invalid(option, "expected -Xloggc:FILE");
          return true;
        }
        if (!option.startsWith("-Xlog:")) return false;
        configure(option, option.substring("-Xlog:".length()));
      }
    }
    return true;
  }

  /** Creates the files that the options name. */
  void applyTo(IsolateOptions.Builder isolate, Console console, Consumer<Closeable> files) {
    if (gcFile != null || printsGc || printsGcDetails) {
      topicsOf(gcFile == null ? "stdout" : "file=" + gcFile)
          .addAll(upTo(LogTopic.Level.INFO, matching(printsGcDetails ? "gc*" : "gc")));
    }
    for (Map.Entry<String, Set<LogTopic>> entry : topicsByOutput.entrySet()) {
      Set<Decorator> decorators =
          decoratorsByOutput.getOrDefault(entry.getKey(), LogOutput.DEFAULT_DECORATORS);
      isolate.addLog(
          new LogOutput(
              entry.getValue(),
              decorators,
              open(entry.getKey(), console, files),
              entry.getKey().equals("stdout")));
    }
  }

  private void configure(String option, String configuration) {
    String[] parts = (configuration + ":::").split(":", -1);
    String output = parts[1].isEmpty() ? "stdout" : parts[1];
    Set<LogTopic> topics = topicsOf(output);
    for (String selector : (parts[0].isEmpty() ? "all" : parts[0]).split(",", -1)) {
      select(option, selector.toLowerCase(Locale.ROOT), topics);
    }
    if (!parts[2].isEmpty()) decoratorsByOutput.put(output, decorators(option, parts[2]));
    if (!parts[3].isEmpty()) checkRotation(option, parts[3]);
  }

  private Set<LogTopic> topicsOf(String output) {
    return topicsByOutput.computeIfAbsent(output, _ -> EnumSet.noneOf(LogTopic.class));
  }

  private void checkRotation(String option, String settings) {
    boolean rotates = true;
    for (String setting : settings.split(",", -1)) {
      String[] nameAndValue = (setting + "=").split("=", -1);
      Quantities.choice(option, nameAndValue[0], List.of("filecount", "filesize"));
      rotates &= Quantities.count(option, nameAndValue[1]) != 0;
    }
    if (rotates)
      notices.add(settings + " has no effect: Belljar writes one log file, however long");
  }

  private static void select(String option, String selector, Set<LogTopic> topics) {
    String[] tagsAndLevel = (selector + "=info").split("=", -1);
    List<LogTopic> matching = matching(tagsAndLevel[0]);
    switch (tagsAndLevel[1]) {
      case "off", "error", "warning" -> topics.removeAll(matching);
      case "info", "debug", "trace" -> {
        if (matching.isEmpty()) {
          throw OptionException.invalid(option, "the tags that can be logged are " + knownTags());
        }
        List<LogTopic> chosen =
            upTo(LogTopic.Level.valueOf(tagsAndLevel[1].toUpperCase(Locale.ROOT)), matching);
        // Whoever names tags that have nothing at this level wants what they do have.
        topics.addAll(chosen.isEmpty() ? matching : chosen);
      }
      default -> throw OptionException.invalid(option, "'" + tagsAndLevel[1] + "' is not a level");
    }
  }

  private static List<LogTopic> upTo(LogTopic.Level level, List<LogTopic> topics) {
    List<LogTopic> chosen = new ArrayList<>();
    for (LogTopic topic : topics) if (topic.level().compareTo(level) <= 0) chosen.add(topic);
    return chosen;
  }

  private static List<LogTopic> matching(String selector) {
    boolean wildcard = selector.endsWith("*");
    List<String> tags = List.of(selector.replace("*", "").split("\\+", -1));
    List<LogTopic> matching = new ArrayList<>();
    for (LogTopic topic : LogTopic.values()) {
      boolean fits = topic.tags().containsAll(tags) && (wildcard || tags.containsAll(topic.tags()));
      if (fits || selector.equals("all")) matching.add(topic);
    }
    return matching;
  }

  private static Set<String> knownTags() {
    Set<String> known = new TreeSet<>();
    for (LogTopic topic : LogTopic.values()) known.add(String.join("+", topic.tags()));
    return known;
  }

  private static Set<Decorator> decorators(String option, String names) {
    Set<Decorator> decorators = EnumSet.noneOf(Decorator.class);
    if (names.equals("none")) return decorators;
    for (String name : names.split(",", -1)) {
      decorators.add(
          switch (name) {
            case "time", "t" -> Decorator.TIME;
            case "utctime", "utc" -> Decorator.UTCTIME;
            case "uptime", "u" -> Decorator.UPTIME;
            case "timemillis", "tm" -> Decorator.TIMEMILLIS;
            case "uptimemillis", "um" -> Decorator.UPTIMEMILLIS;
            case "timenanos", "tn" -> Decorator.TIMENANOS;
            case "uptimenanos", "un" -> Decorator.UPTIMENANOS;
            case "pid", "p" -> Decorator.PID;
            case "level", "l" -> Decorator.LEVEL;
            case "tags", "tg" -> Decorator.TAGS;
            default ->
                throw OptionException.invalid(option, "there is no decorator '" + name + "'");
          });
    }
    return decorators;
  }

  private Consumer<String> open(String output, Console console, Consumer<Closeable> files) {
    if (output.equals("stdout") || output.equals("stderr"))
      return console.lines(output.equals("stderr"));
    String path = output.startsWith("file=") ? output.substring("file=".length()) : output;
    try {
      PrintStream file =
          new PrintStream(
              new FileOutputStream(paths.output(path.replace("\"", "")).toFile()), true, UTF_8);
      files.accept(file);
      return file::println;
    } catch (FileNotFoundException e) {
      throw new OptionException("cannot write the log file " + e.getMessage());
    }
  }
}
