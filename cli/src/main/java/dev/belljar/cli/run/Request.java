package dev.belljar.cli.run;

import dev.belljar.Program;
import dev.belljar.Settings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a {@code belljar run} command line asks for. */
sealed interface Request {
  /**
   * Run a guest.
   *
   * @param showVersion whether to announce the version on standard error first
   * @param restarts whether the program starts again when a change cannot be swapped in
   * @param isListed whether {@code belljar jcmd} may find the guest without a control socket
   */
  record Run(
      Settings settings,
      Program program,
      boolean showVersion,
      boolean restarts,
      boolean isListed,
      @Nullable Path control,
      @Nullable Path report)
      implements Request {}

  /**
   * Print a text. As in {@code java}, options with a single dash use standard error.
   *
   * @param first a guest without a program that tries the other options before that, or null
   */
  record Print(String text, boolean toStandardError, @Nullable Run first) implements Request {}
}
