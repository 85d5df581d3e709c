package dev.belljar;

import dev.belljar.internal.engine.Captures;
import dev.belljar.internal.engine.Guest;
import dev.belljar.internal.report.ReportPage;
import dev.belljar.vm.recording.Recorder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is left of an isolate that has ended. */
public final class Result {
  private final Outcome outcome;
  private final Captures output;
  private final Usage usage;
  private final List<Explanation> explanations;
  private final @Nullable Recorder recorder;

  Result(Outcome outcome, Guest guest, Usage usage, List<Explanation> explanations) {
    this(outcome, guest.captures(), usage, explanations, guest.recorder());
  }

  private Result(
      Outcome outcome,
      Captures output,
      Usage usage,
      List<Explanation> explanations,
      @Nullable Recorder recorder) {
    this.outcome = outcome;
    this.output = output;
    this.usage = usage;
    this.explanations = explanations;
    this.recorder = recorder;
  }

  /** For work that was one call, and that ends as a program would have. */
  static Result of(Outcome outcome, String stderr, Usage usage) {
    Captures output = new Captures();
    output.stderr().writeBytes(stderr.getBytes(StandardCharsets.UTF_8));
    return new Result(outcome, output, usage, List.of(), null);
  }

  /** {@return how it ended} */
  public Outcome outcome() {
    return outcome;
  }

  /** {@return whether the program exited with status 0} */
  public boolean succeeded() {
    return outcome instanceof Outcome.Exited exited && exited.status() == 0;
  }

  /** {@return its standard output, read as UTF-8; empty if that went to a stream} */
  public String stdout() {
    return output.stdout().text();
  }

  /** {@return its standard error, likewise} */
  public String stderr() {
    return output.stderr().text();
  }

  /** {@return the bytes of its standard output} Unlike {@link #stdout}, this copies nothing. */
  public InputStream stdoutBytes() {
    return output.stdout().open();
  }

  /** {@return the bytes of its standard error} */
  public InputStream stderrBytes() {
    return output.stderr().open();
  }

  /** {@return what it used} */
  public Usage usage() {
    return usage;
  }

  /**
   * {@return why its uncaught errors happened, in any thread, and where it was if it was killed}
   */
  public List<Explanation> explanations() {
    return explanations;
  }

  /**
   * Writes the report of the run, as one page of HTML that needs no network. This closes the
   * isolate first, but not the stream.
   *
   * @throws IllegalStateException unless the isolate was {@linkplain Settings.Builder#recorded
   *     recorded}
   */
  public void writeReport(OutputStream page) throws IOException {
    if (recorder == null)
      throw new IllegalStateException(
          "The isolate was not recorded: see Settings.Builder.recorded");
    recorder.isolate().close();
    ReportPage.write(recorder, Engine.version(), page);
  }

  @Override
  public String toString() {
    return "Result[outcome=%s, stdout=%s, stderr=%s, usage=%s, explanations=%s]"
        .formatted(outcome, stdout(), stderr(), usage, explanations);
  }
}
