package dev.belljar.cli;

import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.IsolateOptions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@code belljar run} command line asks for. */
sealed interface Request {
  /** One line for each option that is accepted but not obeyed. */
  List<String> notices();

  /** Run a guest, after announcing the version on standard error if {@code showVersion}. */
  record Run(
      EngineOptions engine,
      IsolateOptions isolate,
      Program program,
      List<Grant> grants,
      long maxOutput,
      boolean showVersion,
      @Nullable Path control,
      @Nullable Path report,
      List<String> notices)
      implements Request {}

  /**
   * Print a text. As in {@code java}, options with a single dash use standard error.
   *
   * @param first a guest without a program that shows its settings before that, or null
   */
  record Print(String text, boolean toStandardError, @Nullable Run first, List<String> notices)
      implements Request {}
}
