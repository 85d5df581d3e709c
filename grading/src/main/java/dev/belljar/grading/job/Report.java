package dev.belljar.grading.job;

import dev.belljar.Compilation;
import dev.belljar.Explanation;
import dev.belljar.GuestException;
import dev.belljar.Outcome;
import dev.belljar.Result;
import dev.belljar.Usage;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What became of a job. The streams are not copied until they are read.
 *
 * @param exitCode null unless the program ended by itself
 * @param error why it did not run, or did not run to its end
 * @param attempts more than one if it passed its CPU limit while the engine was still compiling
 */
public record Report(
    Verdict verdict,
    @Nullable Integer exitCode,
    Supplier<InputStream> stdout,
    Supplier<InputStream> stderr,
    Usage usage,
    OptionalLong fuel,
    long peakStackBytes,
    @Nullable GuestException exception,
    @Nullable String error,
    List<Explanation> explanations,
    List<Collected> collected,
    @Nullable Report interactor,
    int attempts) {

  /**
   * A file that was to be taken out of the working folder.
   *
   * @param content null if it was copied to a path, or there is a problem
   */
  public record Collected(String name, byte @Nullable [] content, @Nullable String problem) {}

  /**
   * @param shortage why the host killed it, if it did so for memory
   */
  static Report of(
      Result result,
      Supplier<InputStream> stderr,
      @Nullable String shortage,
      List<Collected> collected) {
    Outcome outcome = result.outcome();
    Integer exitCode =
        switch (outcome) {
          case Outcome.Exited(int status) -> Byte.toUnsignedInt((byte) status);
          case Outcome.Threw _, Outcome.OutOfMemory _ -> 1;
          case Outcome.Exceeded _, Outcome.Killed _, Outcome.Crashed _ -> null;
        };
    if (outcome instanceof Outcome.Exited) outcome = result.threadFailure().orElse(outcome);
    if (outcome instanceof Outcome.Killed && shortage != null)
      outcome = new Outcome.Crashed(shortage, null);
    return new Report(
        Verdict.of(outcome),
        exitCode,
        result::stdoutBytes,
        stderr,
        result.usage(),
        result.fuel(),
        result.peakStackBytes(),
        switch (outcome) {
          case Outcome.Threw(GuestException thrown) -> thrown;
          case Outcome.OutOfMemory(GuestException thrown) -> thrown;
          default -> null;
        },
        switch (outcome) {
          case Outcome.Killed(String reason) -> reason;
          case Outcome.Crashed crash -> crash.reason();
          default -> null;
        },
        result.explanations(),
        collected,
        null,
        1);
  }

  Report with(@Nullable Report partner, int attemptsMade) {
    return new Report(
        verdict,
        exitCode,
        stdout,
        stderr,
        usage,
        fuel,
        peakStackBytes,
        exception,
        error,
        explanations,
        collected,
        partner,
        attemptsMade);
  }

  public static Report notCompiled(Compilation compilation) {
    Result compiler = compilation.result();
    String ending =
        compiler.outcome() instanceof Outcome.Exited
            ? null
            : "the compiler ended with " + Verdict.of(compiler.outcome());
    if (!compilation.isHostFault())
      return notRun(Verdict.COMPILE_ERROR, compiler::stderrBytes, ending);
    return notRun(
        compiler.outcome() instanceof Outcome.Killed ? Verdict.KILLED : Verdict.CRASHED,
        Objects.requireNonNullElse(
            ending, "the compiler could not use a file: " + compiler.stderr().strip()));
  }

  public static Report invalid(long line, RuntimeException problem) {
    return notRun(Verdict.INVALID, "line " + line + ": " + problem.getMessage());
  }

  static Report notRun(Verdict verdict, String problem) {
    byte[] text = (problem + "\n").getBytes(StandardCharsets.UTF_8);
    return notRun(verdict, () -> new ByteArrayInputStream(text), problem);
  }

  private static Report notRun(
      Verdict verdict, Supplier<InputStream> stderr, @Nullable String error) {
    return new Report(
        verdict,
        null,
        InputStream::nullInputStream,
        stderr,
        Usage.NONE,
        OptionalLong.empty(),
        0,
        null,
        error,
        List.of(),
        List.of(),
        null,
        1);
  }
}
