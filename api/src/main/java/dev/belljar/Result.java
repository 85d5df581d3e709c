package dev.belljar;

import dev.belljar.internal.engine.Captures;
import dev.belljar.internal.engine.Guest;
import dev.belljar.internal.report.ReportPage;
import dev.belljar.vm.fuel.Fuel;
import dev.belljar.vm.recording.Recorder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What is left of an isolate that has ended. */
public final class Result {
  private final Outcome outcome;
  private final Captures output;
  private final Usage usage;
  private final OptionalLong fuel;
  private final List<Explanation> explanations;
  private final @Nullable Recorder recorder;

  private final @Nullable Outcome threadFailure;
  private final long peakStackBytes;

  Result(
      Outcome outcome,
      Guest guest,
      Usage usage,
      List<Explanation> explanations,
      @Nullable Outcome threadFailure) {
    this.outcome = outcome;
    this.usage = usage;
    this.explanations = explanations;
    this.threadFailure = threadFailure;
    output = guest.captures();
    fuel = fuelOf(guest);
    recorder = guest.recorder();
    peakStackBytes = guest.isolate().threads().peakStack();
  }

  /** For work that was one call, and that ends as a program would have. */
  Result(Outcome outcome, String stderr, Usage usage) {
    this.outcome = outcome;
    this.usage = usage;
    explanations = List.of();
    threadFailure = null;
    output = new Captures();
    recorder = null;
    peakStackBytes = 0;
    fuel = OptionalLong.empty();
    output.stderr().writeBytes(stderr.getBytes(StandardCharsets.UTF_8));
  }

  static OptionalLong fuelOf(Guest guest) {
    Fuel count = guest.isolate().fuel();
    return count == null ? OptionalLong.empty() : OptionalLong.of(count.used());
  }

  /** {@return the fuel that the guest has spent, up to its limit, if that was counted} */
  public OptionalLong fuel() {
    return fuel;
  }

  /** {@return how it ended} */
  public Outcome outcome() {
    return outcome;
  }

  /**
   * {@return the first error that ended a thread other than the main one or a daemon} It is an
   * {@link Outcome.Threw} or an {@link Outcome.OutOfMemory}. As with {@code java}, such an error
   * does not change the {@linkplain #outcome exit status}.
   */
  public Optional<Outcome> threadFailure() {
    return Optional.ofNullable(threadFailure);
  }

  /**
   * {@return the most stack that its threads needed together, as {@link Limits#stack} counts it} It
   * is rounded up by 32 KiB or a sixteenth. A dedicated engine does not measure it.
   */
  public long peakStackBytes() {
    return peakStackBytes;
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
