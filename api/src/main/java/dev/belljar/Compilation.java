package dev.belljar;

import dev.belljar.internal.engine.SourceCompiler;
import java.nio.file.Path;
import java.util.Optional;

/** What became of {@link Engine#compile}. */
public final class Compilation implements AutoCloseable {
  private final SourceCompiler compiler;
  private final Optional<String> mainClass;
  private final Result result;

  Compilation(SourceCompiler compiler, Result result) {
    this.compiler = compiler;
    this.result = result;
    mainClass = compiler.finish(result.stdout());
  }

  /** {@return the binary name of the class to run; empty if the file did not compile} */
  public Optional<String> mainClass() {
    return mainClass;
  }

  /** {@return the folder that has the class files} */
  public Path classes() {
    return compiler.classes();
  }

  /** {@return that of the compiler, whose messages are in {@link Result#stderr}} */
  public Result result() {
    return result;
  }

  /**
   * Returns whether the failure lies with the host and not with the source: a file could not be
   * read or written, or the compiler was killed, crashed or ran out of wall time. Another attempt
   * may succeed.
   */
  public boolean isHostFault() {
    return switch (result.outcome()) {
      case Outcome.Exited(int status) -> !SourceCompiler.isVerdict(status);
      case Outcome.Exceeded(Outcome.Limit limit) -> limit == Outcome.Limit.TIME;
      case Outcome.Killed _, Outcome.Crashed _ -> true;
      case Outcome.Threw _, Outcome.OutOfMemory _ -> false;
    };
  }

  /**
   * Returns whether compiling again would give the same: there was no fault of the host's, and the
   * source, its class path and a temporary folder of class files are as they were.
   */
  public boolean isCurrent() {
    return !isHostFault() && compiler.isCurrent();
  }

  /** Deletes the class files if they are in a temporary folder. */
  @Override
  public void close() {
    compiler.close();
  }
}
