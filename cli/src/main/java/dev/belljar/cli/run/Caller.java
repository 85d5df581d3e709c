package dev.belljar.cli.run;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Program;
import dev.belljar.Settings;
import dev.belljar.Swap;
import dev.belljar.cli.jcmd.ControlSocket;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whoever gave a {@code run} command line, with all that a process would inherit from them. The
 * command takes nothing from the process that it runs in, so one process can serve many callers.
 */
public interface Caller {
  /** The launcher renames these, or the host JVM would obey them. */
  List<String> HIDDEN_VARIABLES = List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS");

  /** The command needs a process of its own. It has had no effect so far. */
  final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Where relative paths start. */
  Path directory();

  /** A variable as the launcher has left it. */
  @Nullable String rawVariable(String name);

  /** A variable as the user has set it. */
  default @Nullable String variable(String name) {
    return rawVariable(HIDDEN_VARIABLES.contains(name) ? "BELLJAR_HIDDEN_" + name : name);
  }

  /**
   * Sees each word that is not for the guest's main method, before it is acted on.
   *
   * @throws Refusal if that cannot be done here
   */
  default void check(String word) {}

  /** The stream for the command's own text. */
  PrintStream out();

  PrintStream err();

  /**
   * Gives a guest the caller's standard streams, and the environment that its grants choose from.
   */
  void connect(Settings.Builder settings);

  /**
   * An engine that suits the settings. The command does not close it.
   *
   * @throws Refusal if there is none here
   */
  Engine engineFor(Settings settings);

  /** From now on, passes the caller's signals to the isolate. */
  void forwardSignals(Isolate isolate);

  /**
   * Starts a program that restarts, and passes it the caller's signals.
   *
   * @throws Refusal if that cannot be done here
   */
  default Swap.Restarter startRestarting(Program program, Settings settings) {
    throw new Refusal();
  }

  /** Where {@code belljar jcmd} is to find a guest that runs for a while. Null for nowhere. */
  @Nullable ControlSocket openControl();
}
