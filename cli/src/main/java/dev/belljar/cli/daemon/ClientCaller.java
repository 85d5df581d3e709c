package dev.belljar.cli.daemon;

import dev.belljar.Client;
import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Settings;
import dev.belljar.cli.jcmd.ControlSocket;
import dev.belljar.cli.messages.Endings;
import dev.belljar.cli.messages.ExitStatus;
import dev.belljar.cli.run.Caller;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The caller of a guest that runs in the daemon. */
final class ClientCaller implements Caller {
  /** What may stand before a path within an option. */
  private static final Pattern BEFORE_PATH = Pattern.compile("[@=:\"]");

  private final Client client;
  private final Engine engine;
  private final PrintStream out;
  private final PrintStream err;

  /**
   * What was said on standard error while the command might yet run elsewhere, and say it again.
   */
  private @Nullable ByteArrayOutputStream heldBack = new ByteArrayOutputStream();

  private @Nullable Isolate guest;

  ClientCaller(Client client, Engine engine) {
    this.client = client;
    this.engine = engine;
    out = new PrintStream(client.stdout(), true, System.out.charset());
    err = new PrintStream(new StandardError(), true, System.err.charset());
  }

  @Override
  public Path directory() {
    return client.directory();
  }

  @Override
  public @Nullable String rawVariable(String name) {
    return client.variable(name).orElse(null);
  }

  @Override
  public PrintStream out() {
    commit();
    return out;
  }

  @Override
  public PrintStream err() {
    return err;
  }

  /**
   * The host opens the files that options name, and its {@code /dev/stdout} is not the client's.
   */
  @Override
  public void check(String word) {
    if (word.startsWith("-D") || !word.contains("/")) return;
    for (String part : BEFORE_PATH.split(word, -1))
      if (Client.isPerProcess(part)) throw new Refusal();
  }

  @Override
  public void connect(Settings.Builder settings) {
    settings.onBehalfOf(client);
  }

  @Override
  public Engine engineFor(Settings settings) {
    if (!engine.suits(settings)) throw new Refusal();
    commit();
    return engine;
  }

  @Override
  public void forwardSignals(Isolate isolate) {
    guest = isolate;
    client.attach(isolate);
  }

  @Override
  public @Nullable ControlSocket openControl() {
    return ControlSocket.inUsualPlace(client.pid());
  }

  /** Whether the engine may be the worse for a command that has ended with this status. */
  boolean hasCrashed(int status) {
    return status == ExitStatus.CRASHED
        && (guest == null
            || guest.result().filter(result -> Endings.isOwn(result.outcome())).isEmpty());
  }

  /** From now on the command is not refused. */
  void commit() {
    ByteArrayOutputStream said = heldBack;
    heldBack = null;
    if (said != null) err.writeBytes(said.toByteArray());
  }

  private final class StandardError extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      (heldBack != null ? heldBack : client.stderr()).write(bytes, offset, length);
    }
  }
}
