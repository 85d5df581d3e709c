package dev.belljar.cli;

import dev.belljar.internal.files.ClassPaths;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.launch.Program.Mode;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the command line of {@code belljar run}. It does the work that {@code java} splits between
 * its launcher and HotSpot, which includes turning options into the properties that the JDK reads.
 */
final class RunParser {
  private final Arguments arguments;
  private final IsolateOptions.Builder isolate = IsolateOptions.builder();
  private final List<String> notices = new ArrayList<>();
  private final TuningOptions tuning = new TuningOptions(isolate, notices);
  private final ModuleOptions modules = new ModuleOptions(isolate);
  private final LogOptions logs = new LogOptions(notices);
  private @Nullable String classPath;
  private Mode mode = Mode.CLASS;
  private final List<Grant> grants = new ArrayList<>();
  private final List<Program.Agent> agents = new ArrayList<>();
  private final List<String> bootClassPath = new ArrayList<>();
  private long maxOutput = Long.MAX_VALUE;
  private boolean showVersion;
  private boolean watch;
  private @Nullable Path control;
  private @Nullable Path report;

  private RunParser(List<String> words, @Nullable String classPathVariable) {
    arguments = new Arguments(words);
    classPath = classPathVariable == null ? null : ClassPaths.expandWildcards(classPathVariable);
  }

  /**
   * Parses the words after {@code run}, given the value of the variable {@code CLASSPATH}.
   *
   * @throws UsageException if they make no sense
   */
  static Request parse(List<String> words, @Nullable String classPathVariable) {
    return new RunParser(words, classPathVariable).parse();
  }

  private Request parse() {
    for (String word = arguments.next(); word != null; word = arguments.next()) {
      if (!word.startsWith("-")) {
        return run(word);
      }
      String name = nameOf(word);
      switch (name) {
        case "-m", "--module" -> {
          chooseMode(Mode.MODULE);
          return run(arguments.nonEmptyValueOf(word));
        }
        case "-h", "-?", "-help", "--help" -> {
          return new Request.Print(About.runHelp(), !name.startsWith("--"), null, List.of());
        }
        case "-version", "--version" -> {
          return version(!name.startsWith("--"));
        }
        default -> accept(name, word);
      }
    }
    throw new UsageException(
        mode == Mode.JAR
            ? "-jar needs the path of a jar file"
            : "nothing to run: name a class, a source file or -jar FILE (see 'belljar run --help')");
  }

  /** Scripts probe for an option, or ask for settings, by putting that before {@code -version}. */
  private Request version(boolean toStandardError) {
    EngineOptions engine = tuning.finish();
    IsolateOptions options = isolate.build();
    boolean shows = options.showSettings() != null || options.isOn(VmSwitch.PRINT_FLAGS_FINAL);
    showVersion = false;
    Request.Run first = shows ? run(engine, Program.NONE) : null;
    return new Request.Print(About.version(), toStandardError, first, notices);
  }

  /** Only options with two dashes may carry their value after an equals sign. */
  private static String nameOf(String option) {
    int equals = option.indexOf('=');
    return option.startsWith("--") && equals > 0 ? option.substring(0, equals) : option;
  }

  private void accept(String name, String option) {
    switch (name) {
      case "-cp", "-classpath", "--class-path" ->
          classPath = ClassPaths.expandWildcards(arguments.valueOf(option));
      case "--source" -> {
        chooseMode(Mode.SOURCE);
        String release = arguments.nonEmptyValueOf(option);
        isolate.property("jdk.internal.javac.source", release);
      }
      case "--max-time" -> isolate.maxTime(Quantities.duration(option, arguments.valueOf(option)));
      case "--max-cpu" -> isolate.maxCpu(Quantities.duration(option, arguments.valueOf(option)));
      case "--finalization" -> {
        String value =
            Quantities.choice(option, arguments.valueOf(option), List.of("enabled", "disabled"));
        isolate.finalization(value.equals("enabled")).addVmArgument(name + "=" + value);
      }
      case "--control" -> control = Path.of(arguments.nonEmptyValueOf(option));
      case "--report" -> report = Path.of(arguments.nonEmptyValueOf(option));
      case "--max-output" -> maxOutput = Quantities.size(option, arguments.valueOf(option));
      case "--max-threads" ->
          isolate.maxThreads(
              Quantities.integer(option, arguments.valueOf(option), 1, Integer.MAX_VALUE));
      default -> {
        Grant grant = name.startsWith("--allow-") ? Grant.parse(option) : null;
        if (grant != null) {
          grants.add(grant);
        } else if (!modules.accept(name, option, arguments)) {
          acceptSingleWord(option);
        }
      }
    }
  }

  private void acceptSingleWord(String option) {
    switch (option) {
      case "-jar" -> chooseMode(Mode.JAR);
      case "--watch" -> watch = true;
      case "--show-module-resolution" ->
          isolate.property("jdk.module.showModuleResolution", "true");

      case "-showversion", "--show-version" -> showVersion = true;
      case "--disable-@files" -> arguments.stopExpandingFiles();
      case "--enable-preview" -> isolate.enablePreview(true).addVmArgument(option);
      default -> {
        if (option.startsWith("-D")) {
          defineProperty(option);
        } else if (option.startsWith("-Xbootclasspath/a:")) {
          bootClassPath.add(option.substring(option.indexOf(':') + 1));
          isolate.property(BootClassPath.PROPERTY, String.join(File.pathSeparator, bootClassPath));
        } else if (option.startsWith("-javaagent:")) {
          addAgent(option.substring(option.indexOf(':') + 1));
        } else if (!Assertions.accept(option, isolate)
            && !logs.accept(option)
            && !tuning.accept(option)) {
          throw UsageException.unknown(option);
        }
        isolate.addVmArgument(option);
      }
    }
  }

  private void addAgent(String value) {
    int equals = value.indexOf('=');
    String jar = equals < 0 ? value : value.substring(0, equals);
    requireFile("agent", jar);
    agents.add(new Program.Agent(jar, equals < 0 ? null : value.substring(equals + 1)));
  }

  private void defineProperty(String option) {
    int equals = option.indexOf('=');
    String name = option.substring(2, equals < 0 ? option.length() : equals);
    String value = equals < 0 ? "" : option.substring(equals + 1);
    if (name.equals("com.sun.management.jmxremote")
        || name.equals("com.sun.management.jmxremote.port")) {
      notices.add(option + " has no effect: " + UnsupportedOptions.NO_JMX_AGENT);
    }
    if (name.isEmpty()) {
      throw UsageException.invalid(option, "expected -Dname=value");
    } else if (name.equals("java.class.path")) {
      classPath = value;
    } else {
      isolate.property(name, value);
    }
  }

  private void chooseMode(Mode chosen) {
    if (mode != Mode.CLASS && mode != chosen) {
      throw new UsageException("only one of -jar, --module and --source can be given");
    }
    mode = chosen;
  }

  private Request run(String target) {
    EngineOptions engine = tuning.finish();
    if (mode == Mode.CLASS && target.endsWith(".java") && new File(target).exists()) {
      mode = Mode.SOURCE;
    }
    Program program = program(target, arguments.remaining()).withAgents(agents);

    String defaultClassPath = mode == Mode.MODULE ? "" : ".";
    isolate.property("java.class.path", classPath == null ? defaultClassPath : classPath);
    isolate.property("sun.java.command", commandOf(program));
    isolate.property("sun.java.launcher", "SUN_STANDARD");
    if (watch && (mode == Mode.SOURCE || mode == Mode.MODULE)) {
      throw new UsageException("--watch follows the class path: give it a main class or -jar");
    }
    isolate.swappable(watch);
    return run(engine, program);
  }

  private Request.Run run(EngineOptions engine, Program program) {
    logs.applyTo(isolate);
    return new Request.Run(
        engine,
        isolate.build(),
        program,
        List.copyOf(grants),
        maxOutput,
        showVersion,
        control,
        report,
        notices);
  }

  private Program program(String target, List<String> guestArguments) {
    switch (mode) {
      case NONE, CLASS -> {}
      case JAR -> {
        requireFile("jar", target);
        classPath = target;
      }
      case MODULE -> {
        if (!agents.isEmpty()) modules.add("--add-modules", "java.instrument");
        int slash = target.indexOf('/');
        isolate.property("jdk.module.main", slash < 0 ? target : target.substring(0, slash));
      }
      case SOURCE -> {
        requireFile("source", target);
        modules.add("--add-modules", "ALL-DEFAULT");
        isolate.property("sun.java.launcher.mode", "source");
        return Program.ofSource(target, guestArguments);
      }
    }
    return new Program(mode, target, guestArguments);
  }

  private static void requireFile(String kind, String path) {
    File file = new File(path);
    if (file.isDirectory() || !file.canRead()) {
      throw new UsageException("cannot read the " + kind + " file " + path);
    }
  }

  private static String commandOf(Program program) {
    return program.arguments().isEmpty()
        ? program.what()
        : program.what() + " " + String.join(" ", program.arguments());
  }
}
