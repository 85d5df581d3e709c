package dev.belljar.cli.batch;

import dev.belljar.Compilation;
import dev.belljar.Explanation;
import dev.belljar.GuestException;
import dev.belljar.Outcome;
import dev.belljar.Result;
import dev.belljar.Usage;
import dev.belljar.cli.messages.Endings;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The result of a job, in the terms of the output. Its streams are read as it is written.
 *
 * @param exitCode null unless the program ended by itself
 * @param error why it did not run, or did not run to its end
 */
record Report(
    String outcome,
    @Nullable Integer exitCode,
    InputStream stdout,
    InputStream stderr,
    Usage usage,
    @Nullable GuestException exception,
    @Nullable String error,
    List<Explanation> explanations) {
  private static final Usage NOTHING = new Usage(Duration.ZERO, Duration.ZERO, 0);

  static Report of(Result result) {
    return switch (result.outcome()) {
      case Outcome.Exited _ -> of(result, "exited", null, null);
      case Outcome.Threw(GuestException thrown) -> of(result, "threw", thrown, null);
      case Outcome.OutOfMemory(GuestException thrown) -> of(result, "memory-limit", thrown, null);
      case Outcome.Exceeded(Outcome.Limit limit) ->
          of(result, limit.name().toLowerCase(Locale.ROOT) + "-limit", null, null);
      case Outcome.Killed(String reason) -> of(result, "killed", null, reason);
      case Outcome.Crashed crash -> crashed(result, crash.reason());
    };
  }

  static Report crashed(Result result, String reason) {
    return of(result, "crashed", null, reason);
  }

  private static Report of(
      Result result, String outcome, @Nullable GuestException exception, @Nullable String error) {
    Integer exitCode = Endings.isOwn(result.outcome()) ? Endings.status(result.outcome()) : null;
    return new Report(
        outcome,
        exitCode,
        result.stdoutBytes(),
        result.stderrBytes(),
        result.usage(),
        exception,
        error,
        result.explanations());
  }

  static Report notCompiled(Compilation compilation) {
    Result compiler = compilation.result();
    String ending =
        compiler.outcome() instanceof Outcome.Exited
            ? null
            : "the compiler ended with " + of(compiler).outcome();
    if (compilation.isHostFault())
      return notRun(
          compiler.outcome() instanceof Outcome.Killed ? "killed" : "crashed",
          Objects.requireNonNullElse(
              ending, "the compiler could not use a file: " + compiler.stderr().strip()));
    return new Report(
        "compile-error",
        null,
        InputStream.nullInputStream(),
        compiler.stderrBytes(),
        NOTHING,
        null,
        ending,
        List.of());
  }

  static Report invalid(long line, RuntimeException problem) {
    return notRun("invalid", "line " + line + ": " + problem.getMessage());
  }

  static Report notRun(String outcome, String problem) {
    InputStream stderr =
        new ByteArrayInputStream((problem + "\n").getBytes(StandardCharsets.UTF_8));
    return new Report(
        outcome, null, InputStream.nullInputStream(), stderr, NOTHING, null, problem, List.of());
  }
}
