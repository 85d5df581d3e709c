package dev.belljar.cli.run;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Settings;
import dev.belljar.cli.jcmd.ControlSocket;
import java.io.PrintStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Whoever gave a {@code run} command line, with all that a process would inherit from them. The
 * command takes nothing from the process that it runs in, so one process can serve many callers.
 */
public interface Caller {
  /** Where relative paths start. */
  Path directory();

  @Nullable String variable(String name);

  /** For the command's own text. */
  PrintStream out();

  PrintStream err();

  /**
   * Gives a guest the caller's standard streams, and the environment that its grants choose from.
   */
  void connect(Settings.Builder settings, boolean allowsAll);

  /** An engine that suits the settings. The command does not close it. */
  Engine engineFor(Settings settings);

  /** From now on, passes the caller's signals to the isolate. */
  void forwardSignals(Isolate isolate);

  /** Where {@code belljar jcmd} is to find a guest that runs for a while. Null for nowhere. */
  @Nullable ControlSocket openControl();
}
