package dev.belljar.cli.run;

import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.Limits;
import dev.belljar.Program;
import dev.belljar.Settings;
import dev.belljar.cli.jcmd.ControlSocket;
import dev.belljar.cli.messages.Resources;
import dev.belljar.cli.options.GrantOption;
import dev.belljar.cli.options.LimitOption;
import dev.belljar.cli.options.UsageException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the command line of {@code belljar run}. As the launcher of {@code java} does, it finds the
 * program and the class path, and passes each option that it does not know to the JVM as one word.
 */
final class RunParser {
  /** Options for the JVM whose value may be the next word. */
  private static final Set<String> VALUED =
      Set.of(
          "--module-path",
          "--upgrade-module-path",
          "--limit-modules",
          "--add-modules",
          "--add-opens",
          "--add-exports",
          "--add-reads",
          "--patch-module",
          "--enable-native-access",
          "--illegal-native-access",
          "--sun-misc-unsafe-memory-access",
          "--finalization");

  private enum Mode {
    CLASS,
    JAR,
    MODULE,
    SOURCE
  }

  private final Caller caller;
  private final Arguments arguments;
  private final Settings.Builder settings = Settings.builder();
  private final Limits.Builder limits = Limits.none().toBuilder();
  private final List<String> vmOptions = new ArrayList<>();
  private Grants grants = Grants.none();
  private boolean allowsAll;
  private @Nullable String classPath;
  private Mode mode = Mode.CLASS;
  private boolean showVersion;
  private boolean watch;
  private boolean restarts;
  private @Nullable Path control;
  private @Nullable Path report;

  private RunParser(List<String> words, Caller caller) {
    this.caller = caller;
    arguments = new Arguments(words, caller);
    classPath = caller.variable("CLASSPATH");
  }

  /**
   * Parses the words after {@code run}.
   *
   * @throws IllegalArgumentException if they make no sense
   */
  static Request parse(List<String> words, Caller caller) {
    return new RunParser(words, caller).parse();
  }

  private Request parse() {
    for (String word = arguments.next(); word != null; word = arguments.next()) {
      if (!word.startsWith("-")) return run(word);
      String name = nameOf(word);
      switch (name) {
        case "-m", "--module" -> {
          chooseMode(Mode.MODULE);
          return run(arguments.nonEmptyValueOf(word));
        }
        case "-h", "-?", "-help", "--help" -> {
          return new Request.Print(Resources.text("run-help.txt"), !name.startsWith("--"), null);
        }
        case "-version", "--version" -> {
          // Scripts probe for an option, or ask for settings, by putting that before -version.
          showVersion = false;
          return new Request.Print(
              Engine.version(),
              !name.startsWith("--"),
              vmOptions.isEmpty() ? null : run(Program.none()));
        }
        default -> accept(name, word);
      }
    }
    checkOptions();
    throw new UsageException(
        mode == Mode.JAR
            ? "-jar needs the path of a jar file"
            : "nothing to run: name a class, a source file or -jar FILE (see 'belljar run --help')");
  }

  /** An option that is not known explains more than what it made of the words behind it. */
  private void checkOptions() {
    var _ = run(Program.none());
  }

  /** Only options with two dashes may carry their value after an equals sign. */
  private static String nameOf(String option) {
    int equals = option.indexOf('=');
    return option.startsWith("--") && equals > 0 ? option.substring(0, equals) : option;
  }

  private void accept(String name, String option) {
    LimitOption limit = LimitOption.ofOption(name);
    GrantOption grant = GrantOption.named(name);
    if (limit != null) {
      limit.setOption(limits, arguments.valueOf(option));
    } else if (grant != null) {
      grants =
          grant.addTo(
              grants,
              name.equals(option) ? null : option.substring(name.length() + 1),
              caller.directory());
      allowsAll |= grant == GrantOption.ALL;
    } else if (VALUED.contains(name)) {
      vmOptions.add(name + "=" + arguments.nonEmptyValueOf(option));
    } else {
      acceptOwn(name, option);
    }
  }

  private void acceptOwn(String name, String option) {
    switch (name) {
      case "-cp", "-classpath", "--class-path" -> classPath = arguments.valueOf(option);
      case "-p" -> vmOptions.add("--module-path=" + arguments.nonEmptyValueOf(option));
      case "--source" -> {
        chooseMode(Mode.SOURCE);
        settings.property("jdk.internal.javac.source", arguments.nonEmptyValueOf(option));
      }
      case "--control" -> control = caller.directory().resolve(arguments.nonEmptyValueOf(option));
      case "--report" -> report = caller.directory().resolve(arguments.nonEmptyValueOf(option));
      case "--deterministic" -> settings.deterministic(name.equals(option) ? 0 : seedOf(option));
      case "--watch" -> {
        watch = true;
        restarts = option.equals("--watch=restart");
        if (!restarts && !option.equals(name))
          throw UsageException.invalid(option, "write --watch or --watch=restart");
      }
      default -> acceptSingleWord(option);
    }
  }

  private long seedOf(String option) {
    try {
      return Long.parseLong(arguments.valueOf(option));
    } catch (NumberFormatException e) {
      throw UsageException.invalid(option, "a seed is a whole number");
    }
  }

  private void acceptSingleWord(String option) {
    switch (option) {
      case "-jar" -> chooseMode(Mode.JAR);
      case "--daemon" -> {
        // The launcher has seen to it, but that reads no argument file.
        if (arguments.wasInFile())
          throw UsageException.invalid(option, "it cannot stand in an argument file");
      }
      case "-showversion", "--show-version" -> showVersion = true;
      case "--disable-@files" -> arguments.stopExpandingFiles();
      case "--show-module-resolution" -> vmOptions.add("-Djdk.module.showModuleResolution=true");
      default -> {
        if (option.startsWith("-Djava.class.path="))
          classPath = option.substring(option.indexOf('=') + 1);
        vmOptions.add(option);
      }
    }
  }

  private void chooseMode(Mode chosen) {
    if (mode != Mode.CLASS && mode != chosen)
      throw new UsageException("only one of -jar, --module and --source can be given");
    mode = chosen;
  }

  private Request.Run run(String target) {
    if (mode == Mode.CLASS
        && target.endsWith(".java")
        && Files.exists(caller.directory().resolve(target))) mode = Mode.SOURCE;
    if (mode == Mode.JAR) classPath = target;
    String[] words = arguments.remaining().toArray(new String[0]);
    return run(
        switch (mode) {
          case CLASS -> Program.mainClass(target, words);
          case JAR -> Program.jar(readable("jar", target), words);
          case MODULE -> Program.module(target, words);
          case SOURCE -> Program.source(readable("source", target), words);
        });
  }

  private Request.Run run(Program program) {
    caller.connect(settings);
    for (String name : Caller.HIDDEN_VARIABLES) {
      String value = allowsAll ? caller.variable(name) : null;
      if (value != null) settings.variable(name, value);
    }
    settings
        .workingDirectory(caller.directory())
        .classPath(classPath != null ? classPath : mode == Mode.MODULE ? "" : ".")
        .limits(limits.build())
        .grants(grants)
        .options(vmOptions.toArray(new String[0]))
        .explanations(caller.err()::print)
        .recorded(report != null);
    if (watch) settings.watch(new SwapLines(caller.err(), restarts));
    return new Request.Run(
        settings.build(),
        program,
        showVersion,
        restarts,
        ControlSocket.isAllowedBy(vmOptions),
        control,
        report);
  }

  private String readable(String kind, String path) {
    File file = caller.directory().resolve(path).toFile();
    if (file.isDirectory() || !file.canRead())
      throw new UsageException("cannot read the " + kind + " file " + path);
    return path;
  }
}
