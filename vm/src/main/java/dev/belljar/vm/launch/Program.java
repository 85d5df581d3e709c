package dev.belljar.vm.launch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an isolate runs, in the terms of {@code sun.launcher.LauncherHelper.checkAndLoadMain}.
 *
 * @param mode how to find the main class
 * @param what a class name, the path of a jar, or {@code module[/class]}
 * @param arguments the arguments of the main method, exactly
 * @param agents those to start first, in order
 */
public record Program(Mode mode, String what, List<String> arguments, List<Agent> agents) {
  /** {@code -javaagent:jar=options} */
  public record Agent(String jar, @Nullable String options) {}

  public Program(Mode mode, String what, List<String> arguments) {
    this(mode, what, arguments, List.of());
  }

  public Program withAgents(List<Agent> others) {
    return new Program(mode, what, arguments, List.copyOf(others));
  }

  /** Runs nothing, for a launch that only shows what its options ask for. */
  public static final Program NONE = new Program(Mode.NONE, "", List.of());

  private static final String SOURCE_LAUNCHER =
      "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher";

  /** The ways to name a main class. */
  public enum Mode {
    NONE(0),
    CLASS(1),
    JAR(2),
    MODULE(3),
    SOURCE(4);

    private final int launcherCode;

    Mode(int launcherCode) {
      this.launcherCode = launcherCode;
    }

    /** The matching {@code LauncherHelper.LM_*} constant. */
    public int launcherCode() {
      return launcherCode;
    }
  }

  public Program {
    arguments = List.copyOf(arguments);
  }

  /** A main class on the class path. */
  public static Program ofClass(String name, String... arguments) {
    return new Program(Mode.CLASS, name, List.of(arguments));
  }

  /** A source file: the main class is then the JDK's source launcher, and the file its argument. */
  public static Program ofSource(String file, List<String> arguments) {
    List<String> all = new ArrayList<>(arguments);
    all.addFirst(file);
    return new Program(Mode.SOURCE, SOURCE_LAUNCHER, all);
  }
}
