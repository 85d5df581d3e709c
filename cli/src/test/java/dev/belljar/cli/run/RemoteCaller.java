package dev.belljar.cli.run;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Settings;
import dev.belljar.cli.jcmd.ControlSocket;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/** A caller that shares nothing with the process, whose guests all run on one engine. */
final class RemoteCaller implements Caller {
  private static final class Shared {
    static final Engine ENGINE = Engine.create();
  }

  final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
  final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
  private final Path directory;
  private final Map<String, String> variables;
  private final String input;

  RemoteCaller(Path directory, Map<String, String> variables, String input) {
    this.directory = directory;
    this.variables = variables;
    this.input = input;
  }

  @Override
  public Path directory() {
    return directory;
  }

  @Override
  public String rawVariable(String name) {
    return variables.get(name);
  }

  @Override
  public PrintStream out() {
    return new PrintStream(stdout, true, StandardCharsets.UTF_8);
  }

  @Override
  public PrintStream err() {
    return new PrintStream(stderr, true, StandardCharsets.UTF_8);
  }

  @Override
  public void connect(Settings.Builder settings) {
    settings.environment(variables).stdin(input).stdout(stdout).stderr(stderr);
  }

  @Override
  public Engine engineFor(Settings settings) {
    return Shared.ENGINE;
  }

  @Override
  public void forwardSignals(Isolate isolate) {}

  @Override
  public ControlSocket openControl() {
    return null;
  }
}
