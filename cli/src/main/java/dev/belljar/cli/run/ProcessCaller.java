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
import java.util.function.Consumer;
import jdk.internal.misc.Signal;
import org.jspecify.annotations.Nullable;

/** The caller of a guest that has this process to itself. */
public final class ProcessCaller implements Caller {

  /** The builder is made at once, so that the engine starts while the command line is read. */
  private final Engine.Builder engine = Engine.builder().dedicated(true);

  /** The empty path leaves others as they were typed. */
  @Override
  public Path directory() {
    return Path.of("");
  }

  @Override
  public @Nullable String rawVariable(String name) {
    return System.getenv(name);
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
  public void connect(Settings.Builder settings) {
    settings.giveStreams();
  }

  @Override
  public Engine engineFor(Settings settings) {
    return engine.suit(settings).build();
  }

  @Override
  public Swap.Restarter startRestarting(Program program, Settings settings) {
    Swap.Restarter restarter =
        engine.dedicated(false).suit(settings).build().startRestarting(program, settings);
    forwardSignals(restarter::signal);
    return restarter;
  }

  @Override
  public void forwardSignals(Isolate isolate) {
    forwardSignals(isolate::signal);
  }

  private static void forwardSignals(Consumer<String> guest) {
    for (String name : List.of("HUP", "INT", "TERM")) {
      try {
        Signal.handle(new Signal(name), signal -> guest.accept(signal.getName()));
      } catch (IllegalArgumentException unavailable) {
        // The host was told to leave signals alone.
      }
    }
  }

  @Override
  public @Nullable ControlSocket openControl() {
    return ControlSocket.inUsualPlace(ProcessHandle.current().pid());
  }
}
