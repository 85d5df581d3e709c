package dev.belljar.cli;

import dev.belljar.Explanation;
import dev.belljar.GuestException;
import dev.belljar.Outcome;
import dev.belljar.Result;
import dev.belljar.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The result of a job, in the terms of the output.
 *
 * @param exitCode null unless the program ended by itself
 * @param error why it did not run, or did not run to its end
 */
record Report(
    String outcome,
    @Nullable Integer exitCode,
    String stdout,
    String stderr,
    Usage usage,
    @Nullable GuestException exception,
    @Nullable String error,
    List<Explanation> explanations) {
  private static final Usage NOTHING = new Usage(Duration.ZERO, Duration.ZERO, 0);

  static Report of(Result result) {
    return switch (result.outcome()) {
      case Outcome.Exited(int status) ->
          of(result, "exited", Byte.toUnsignedInt((byte) status), null, null);
      case Outcome.Threw(GuestException thrown) ->
          of(result, "threw", ExitStatus.THREW, thrown, null);
      case Outcome.OutOfMemory(GuestException thrown) ->
          of(result, "memory-limit", ExitStatus.THREW, thrown, null);
      case Outcome.Exceeded(Outcome.Limit limit) ->
          of(result, limit.name().toLowerCase(Locale.ROOT) + "-limit", null, null, null);
      case Outcome.Killed(String reason) -> of(result, "killed", null, null, reason);
      case Outcome.Crashed crash -> of(result, "crashed", null, null, crash.reason());
    };
  }

  private static Report of(
      Result result,
      String outcome,
      @Nullable Integer exitCode,
      @Nullable GuestException exception,
      @Nullable String error) {
    return new Report(
        outcome,
        exitCode,
        result.stdout(),
        result.stderr(),
        result.usage(),
        exception,
        error,
        result.explanations());
  }

  static Report compileError(Result compiler) {
    String error =
        compiler.outcome() instanceof Outcome.Exited
            ? null
            : "the compiler ended with " + of(compiler).outcome();
    return new Report(
        "compile-error", null, "", compiler.stderr(), NOTHING, null, error, List.of());
  }

  static Report invalid(String problem) {
    return notRun("invalid", problem);
  }

  static Report notRun(String outcome, String problem) {
    return new Report(outcome, null, "", problem + "\n", NOTHING, null, problem, List.of());
  }
}
