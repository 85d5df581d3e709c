package dev.belljar.cli.run;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Settings;
import dev.belljar.cli.jcmd.ControlSocket;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import jdk.internal.misc.Signal;
import org.jspecify.annotations.Nullable;

/** The caller of a guest that has this process to itself. */
public final class ProcessCaller implements Caller {
  /** The launcher renames these, or the host JVM would obey them. */
  private static final List<String> HIDDEN_VARIABLES =
      List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS");

  private static final String HIDING_PREFIX = "BELLJAR_HIDDEN_";

  /** Made at once, so that the engine starts while the command line is read. */
  private final Engine.Builder engine = Engine.builder().dedicated(true);

  /** The empty path leaves others as they were typed. */
  @Override
  public Path directory() {
    return Path.of("");
  }

  @Override
  public @Nullable String variable(String name) {
    return System.getenv(HIDDEN_VARIABLES.contains(name) ? HIDING_PREFIX + name : name);
  }

  @Override
  public PrintStream out() {
    return System.out;
  }

  @Override
  public PrintStream err() {
    return System.err;
  }

  @Override
  public void connect(Settings.Builder settings, boolean allowsAll) {
    settings.giveStreams();
    if (!allowsAll) return;
    for (String name : HIDDEN_VARIABLES) {
      String value = variable(name);
      if (value != null) settings.variable(name, value);
    }
  }

  @Override
  public Engine engineFor(Settings settings) {
    return engine.suit(settings).build();
  }

  @Override
  public void forwardSignals(Isolate isolate) {
    for (String name : List.of("HUP", "INT", "TERM")) {
      try {
        Signal.handle(new Signal(name), signal -> isolate.signal(signal.getName()));
      } catch (IllegalArgumentException unavailable) {
        // The host was told to leave signals alone.
      }
    }
  }

  @Override
  public @Nullable ControlSocket openControl() {
    return ControlSocket.inUsualPlace();
  }
}
