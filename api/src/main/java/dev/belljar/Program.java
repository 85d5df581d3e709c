package dev.belljar;

import dev.belljar.vm.launch.Program.Mode;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A main method to run, and its arguments. Immutable. */
public final class Program {
  private final Mode mode;
  private final String what;
  private final List<String> arguments;

  private Program(Mode mode, String what, String... arguments) {
    this.mode = mode;
    this.what = Objects.requireNonNull(what);
    this.arguments = List.of(arguments);
  }

  /**
   * A class on the {@linkplain Settings.Builder#classPath class path}, given by its binary name.
   */
  public static Program mainClass(String name, String... arguments) {
    return new Program(Mode.CLASS, name, arguments);
  }

  /** The main class that a jar's manifest names. The jar comes first on the class path. */
  public static Program jar(Path jar, String... arguments) {
    return jar(jar.toAbsolutePath().toString(), arguments);
  }

  /**
   * Runs a jar by a path that the guest sees as it is, and that starts at its working directory.
   */
  public static Program jar(String jar, String... arguments) {
    return new Program(Mode.JAR, jar, arguments);
  }

  /**
   * A module on the {@code --module-path} of the {@linkplain Settings.Builder#options options}.
   *
   * @param name {@code module}, or {@code module/class}
   */
  public static Program module(String name, String... arguments) {
    return new Program(Mode.MODULE, name, arguments);
  }

  /**
   * A source file, which the guest compiles and runs within its own limits, as {@code java
   * File.java} does. It may read the file's folder, where it looks for other sources. To run one
   * many times, {@linkplain Engine#compile(Path, Settings) compile} it instead.
   *
   * @param file starts at the guest's working directory
   */
  public static Program source(String file, String... arguments) {
    return new Program(Mode.SOURCE, file, arguments);
  }

  /**
   * No main method: the guest starts, shows what options such as {@code -XshowSettings} ask for,
   * and ends.
   */
  public static Program none() {
    return new Program(Mode.NONE, "");
  }

  dev.belljar.vm.launch.Program inVm() {
    return mode == Mode.SOURCE
        ? dev.belljar.vm.launch.Program.ofSource(what, arguments)
        : new dev.belljar.vm.launch.Program(mode, what, arguments);
  }

  /** The settings with what this program needs of them. */
  Settings complete(Settings settings) {
    if (mode == Mode.JAR) return settings.withFirstOnClassPath(what);
    if (mode != Mode.SOURCE) return settings;
    // The folder is to a source file what the class path is to a class.
    Path source = settings.workingDirectory().resolve(what);
    return settings.toBuilder()
        .grants(settings.grants().allowRead(source.resolveSibling(".")))
        .build();
  }

  boolean needsClassPath() {
    return mode == Mode.CLASS;
  }

  /** {@return the class, jar, module or file, followed by the arguments} */
  @Override
  public String toString() {
    return arguments.isEmpty() ? what : what + " " + String.join(" ", arguments);
  }
}
