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
import org.jspecify.annotations.Nullable;

/**
 * The result of a job, in the terms of the output. Its streams are read as it is written.
 *
 * @param exitCode null unless the program ended by itself
 * @param error why it did not run, or did not run to its end
 */
public record Report(
    Verdict verdict,
    @Nullable Integer exitCode,
    InputStream stdout,
    InputStream stderr,
    Usage usage,
    @Nullable GuestException exception,
    @Nullable String error,
    List<Explanation> explanations) {
  static Report of(Result result) {
    Verdict verdict = Verdict.of(result.outcome());
    return switch (result.outcome()) {
      case Outcome.Exited _, Outcome.Exceeded _ -> of(result, verdict, null, null);
      case Outcome.Threw(GuestException thrown) -> of(result, verdict, thrown, null);
      case Outcome.OutOfMemory(GuestException thrown) -> of(result, verdict, thrown, null);
      case Outcome.Killed(String reason) -> of(result, verdict, null, reason);
      case Outcome.Crashed crash -> crashed(result, crash.reason());
    };
  }

  static Report crashed(Result result, String reason) {
    return of(result, Verdict.CRASHED, null, reason);
  }

  private static Report of(
      Result result, Verdict verdict, @Nullable GuestException exception, @Nullable String error) {
    Integer exitCode =
        switch (result.outcome()) {
          case Outcome.Exited(int status) -> Byte.toUnsignedInt((byte) status);
          case Outcome.Threw _, Outcome.OutOfMemory _ -> 1;
          case Outcome.Exceeded _, Outcome.Killed _, Outcome.Crashed _ -> null;
        };
    return new Report(
        verdict,
        exitCode,
        result.stdoutBytes(),
        result.stderrBytes(),
        result.usage(),
        exception,
        error,
        result.explanations());
  }

  public static Report notCompiled(Compilation compilation) {
    Result compiler = compilation.result();
    String ending =
        compiler.outcome() instanceof Outcome.Exited
            ? null
            : "the compiler ended with " + Verdict.of(compiler.outcome());
    if (compilation.isHostFault())
      return notRun(
          compiler.outcome() instanceof Outcome.Killed ? Verdict.KILLED : Verdict.CRASHED,
          Objects.requireNonNullElse(
              ending, "the compiler could not use a file: " + compiler.stderr().strip()));
    return new Report(
        Verdict.COMPILE_ERROR,
        null,
        InputStream.nullInputStream(),
        compiler.stderrBytes(),
        Usage.NONE,
        null,
        ending,
        List.of());
  }

  public static Report invalid(long line, RuntimeException problem) {
    return notRun(Verdict.INVALID, "line " + line + ": " + problem.getMessage());
  }

  static Report notRun(Verdict verdict, String problem) {
    InputStream stderr =
        new ByteArrayInputStream((problem + "\n").getBytes(StandardCharsets.UTF_8));
    return new Report(
        verdict, null, InputStream.nullInputStream(), stderr, Usage.NONE, null, problem, List.of());
  }
}
