package dev.belljar.internal.engine;

import dev.belljar.internal.options.LogOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An isolate's standard output and error, and where Belljar's own lines about it go. */
public final class Streams implements LogOptions.Console {
  private final Captures captures = new Captures();
  private final OutputStream stdout;
  private final OutputStream stderr;
  private final long maxOutput;
  private final @Nullable Consumer<String> log;

  /**
   * A stream that is null is captured.
   *
   * @param log takes the lines that would otherwise go to the two streams
   */
  public Streams(
      @Nullable OutputStream stdout,
      @Nullable OutputStream stderr,
      long maxOutput,
      @Nullable Consumer<String> log) {
    this.stdout = stdout == null ? captures.stdout() : stdout;
    this.stderr = stderr == null ? captures.stderr() : stderr;
    this.maxOutput = maxOutput;
    this.log = log;
  }

  public Captures captures() {
    return captures;
  }

  public OutputStream stdout() {
    return stdout;
  }

  public OutputStream stderr() {
    return stderr;
  }

  @Override
  public Consumer<String> lines(boolean standardError) {
    return log != null ? log : line -> write(standardError ? stderr : stdout, line);
  }

  /** These lines are not the guest's, so they pass no limit. But a capture must stay bounded. */
  private void write(OutputStream stream, String line) {
    if (stream instanceof Capture capture && capture.length() >= maxOutput) return;
    try {
      stream.write((line + "\n").getBytes(StandardCharsets.UTF_8));
      stream.flush();
    } catch (IOException closed) {
      // The guest finds that out when it writes there itself.
    }
  }
}
