package dev.belljar;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A main method to run, and its arguments. Immutable. */
public final class Program {
  private final dev.belljar.vm.launch.Program launch;

  private Program(dev.belljar.vm.launch.Program.Mode mode, String what, String[] arguments) {
    launch =
        new dev.belljar.vm.launch.Program(mode, Objects.requireNonNull(what), List.of(arguments));
  }

  /**
   * A class on the {@linkplain Settings.Builder#classPath class path}, given by its binary name.
   */
  public static Program mainClass(String name, String... arguments) {
    return new Program(dev.belljar.vm.launch.Program.Mode.CLASS, name, arguments);
  }

  /** The main class that a jar's manifest names. The jar comes first on the class path. */
  public static Program jar(Path jar, String... arguments) {
    return new Program(
        dev.belljar.vm.launch.Program.Mode.JAR, jar.toAbsolutePath().toString(), arguments);
  }

  dev.belljar.vm.launch.Program launch() {
    return launch;
  }

  /** The class path with this program's jar, if it has one, in front. */
  List<Path> complete(List<Path> classPath) {
    if (launch.mode() != dev.belljar.vm.launch.Program.Mode.JAR) return classPath;
    Path jar = Path.of(launch.what());
    return classPath.contains(jar)
        ? classPath
        : Stream.concat(Stream.of(jar), classPath.stream()).toList();
  }

  @Override
  public String toString() {
    return launch.what() + " " + launch.arguments();
  }
}
