package dev.belljar.internal.options;

import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import java.io.Closeable;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies options, one word each, to the settings of one isolate. */
public final class VmOptions {
  private final IsolateOptions.Builder isolate;
  private final Path directory;
  private final List<String> notices = new ArrayList<>();
  private final TuningOptions tuning;
  private final ModuleOptions modules;
  private final LogOptions logs;
  private final List<Program.Agent> agents = new ArrayList<>();
  private final List<String> bootClassPath = new ArrayList<>();
  private @Nullable String classPath;
  private @Nullable JdwpOptions jdwp;

  /**
   * @param heap what the isolate's heap is without the options
   * @throws IllegalArgumentException if an option makes no sense
   */
  public VmOptions(
      List<String> words,
      IsolateOptions.Builder isolate,
      HeapOptions.Builder heap,
      OptionPaths paths) {
    this.isolate = isolate;
    directory = paths.directory();
    tuning = new TuningOptions(isolate, heap, paths, notices);
    modules = new ModuleOptions(isolate);
    logs = new LogOptions(paths, notices);
    for (String word : words) {
      accept(word);
      isolate.addVmArgument(word);
    }
    tuning.finish();
  }

  private void accept(String option) {
    String afterColon = option.substring(option.indexOf(':') + 1);
    if (option.startsWith("-D")) defineProperty(option);
    else if (option.startsWith("-javaagent:")) addAgent(afterColon);
    else if (option.equals("-agentlib:jdwp") || option.startsWith("-agentlib:jdwp="))
      addDebugger(option, option.substring(option.indexOf('=') + 1));
    else if (option.startsWith("-Xrunjdwp:")) addDebugger(option, afterColon);
    else if (option.startsWith("-Xbootclasspath/a:")) {
      bootClassPath.add(afterColon);
      isolate.property(BootClassPath.PROPERTY, String.join(File.pathSeparator, bootClassPath));
    } else if (option.startsWith("--finalization=")) {
      String value = option.substring(option.indexOf('=') + 1);
      isolate.finalization(
          Quantities.choice(option, value, List.of("enabled", "disabled")).equals("enabled"));
    } else if (option.equals("--enable-preview")) isolate.enablePreview(true);
    else if (!modules.accept(option)
        && !Assertions.accept(option, isolate)
        && !logs.accept(option)
        && !tuning.accept(option)) throw OptionException.unknown(option);
  }

  private void defineProperty(String option) {
    int equals = option.indexOf('=');
    String name = option.substring(2, equals < 0 ? option.length() : equals);
    String value = equals < 0 ? "" : option.substring(equals + 1);
    switch (name) {
      case "" -> throw OptionException.invalid(option, "expected -Dname=value");
      case "java.class.path" -> classPath = value;
      case "com.sun.management.jmxremote", "com.sun.management.jmxremote.port" -> {
        notices.add(option + " has no effect: " + UnsupportedOptions.NO_JMX_AGENT);
        isolate.property(name, value);
      }
      default -> isolate.property(name, value);
    }
  }

  private void addAgent(String value) {
    int equals = value.indexOf('=');
    String jar = equals < 0 ? value : value.substring(0, equals);
    Path file = directory.resolve(jar);
    if (Files.isDirectory(file) || !Files.isReadable(file))
      throw new OptionException("cannot read the agent file " + jar);
    agents.add(new Program.Agent(jar, equals < 0 ? null : value.substring(equals + 1)));
  }

  private void addDebugger(String option, String values) {
    if (jdwp != null) throw OptionException.invalid(option, "a guest can have only one debugger");
    jdwp = new JdwpOptions(option, values);
    isolate.swappable(true);
  }

  /** Null unless a debugger can attach. */
  public @Nullable JdwpOptions jdwp() {
    return jdwp;
  }

  /** The value of {@code -Djava.class.path}, if that was among the options. */
  public @Nullable String classPath() {
    return classPath;
  }

  public boolean hasAgents() {
    return !agents.isEmpty();
  }

  /** Null unless an option has chosen one. */
  public @Nullable ExecutionMode mode() {
    return tuning.mode();
  }

  public boolean printsCompilation() {
    return tuning.printsCompilation();
  }

  /** All isolates of an engine share its compiler, so they cannot each tell it what to do. */
  public boolean suit(EngineOptions engine) {
    return (mode() == null || mode() == engine.mode())
        && (!printsCompilation() || engine.printCompilation());
  }

  public void checkAgainst(EngineOptions engine) {
    if (!suit(engine))
      throw new OptionException(
          "The options ask for another execution mode or compilation log than the engine has: see Engine.Builder.suit");
  }

  /**
   * Gives a program its agents, and sets the properties through which {@code java} tells the JDK of
   * it.
   */
  public Program complete(Program program) {
    String what = program.what();
    if (program.mode() == Program.Mode.MODULE) {
      if (!agents.isEmpty()) addModules("java.instrument");
      isolate.property(
          "jdk.module.main", what.contains("/") ? what.substring(0, what.indexOf('/')) : what);
    } else if (program.mode() == Program.Mode.SOURCE) {
      addModules("ALL-DEFAULT");
      isolate.property("sun.java.launcher.mode", "source");
    }
    if (program.mode() != Program.Mode.NONE) {
      isolate.property(
          "sun.java.command",
          program.arguments().isEmpty()
              ? what
              : what + " " + String.join(" ", program.arguments()));
      isolate.property("sun.java.launcher", "SUN_STANDARD");
    }
    return program.withAgents(agents);
  }

  private void addModules(String names) {
    String option = "--add-modules=" + names;
    accept(option);
    isolate.addVmArgument(option);
  }

  /**
   * For an isolate that is about to start: says which options are not obeyed, and opens its logs.
   *
   * @param files takes each file that is to be closed with the isolate
   */
  public void announce(LogOptions.Console console, Consumer<Closeable> files) {
    for (String notice : notices)
      console.lines(/* standardError= */ true).accept("belljar: " + notice);
    logs.applyTo(isolate, console, files);
  }
}
