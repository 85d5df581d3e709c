package dev.belljar;

import dev.belljar.files.Sources;
import dev.belljar.internal.files.Inputs;
import dev.belljar.vm.host.file.TemporaryFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What became of {@link Engine#compile} or {@link Javac#compile}. */
public final class Compilation implements AutoCloseable {
  // Exit statuses, as javac has them.
  static final int ERRORS = 1;
  static final int FAULT = 3;

  private final Output output;
  private final Inputs inputs;
  private final Optional<String> mainClass;
  private final Result result;

  /** The folder for class files, which may be the compilation's own. */
  record Output(Path folder, @Nullable TemporaryFolder own) {
    static Output at(@Nullable Path folder) {
      try {
        if (folder != null)
          return new Output(Files.createDirectories(folder.toAbsolutePath().normalize()), null);
        TemporaryFolder own = TemporaryFolder.create("classes");
        return new Output(own.path().normalize(), own);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot make a folder for classes: " + e, e);
      }
    }

    void close() {
      if (own != null) own.close();
    }
  }

  Compilation(Output output, Inputs inputs, String mainClass, Result result) {
    this.output = output;
    this.inputs = inputs;
    this.mainClass = mainClass.isEmpty() ? Optional.empty() : Optional.of(mainClass);
    this.result = result;
    if (output.own != null) inputs.addTree(output.folder);
  }

  /**
   * {@return the binary name of the class to run; empty if the sources did not compile} Of the
   * classes that declare a main method, one that is named like its file wins, then a public one,
   * then {@code Main}, then the first.
   */
  public Optional<String> mainClass() {
    return mainClass;
  }

  /** {@return the folder that has the class files} */
  public Path classes() {
    return output.folder;
  }

  /** {@return the class files in that folder, by their relative paths} */
  public Map<String, byte[]> classFiles() throws IOException {
    return Sources.read(List.of(classes()), name -> name.endsWith(".class")).files();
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
      case Outcome.Exited(int status) -> status != 0 && status != ERRORS;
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
    return !isHostFault() && inputs.areCurrent();
  }

  /** Deletes the class files if they are in a temporary folder. */
  @Override
  public void close() {
    output.close();
  }
}
