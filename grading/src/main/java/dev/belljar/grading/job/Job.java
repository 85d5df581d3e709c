package dev.belljar.grading.job;

import dev.belljar.Limits;
import dev.belljar.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a program.
 *
 * @param sources files, folders and zips to compile; empty if the class path has the program
 * @param main the class to run, or null to find it among the sources
 * @param settings its class path, limits, options and text for standard input, but no grants
 * @param files what is copied into its working folder, by the names that it has there
 * @param collect what is taken out of that folder
 * @param interactor runs beside it, and each reads what the other prints
 */
public record Job(
    List<Path> sources,
    @Nullable String main,
    List<String> arguments,
    Settings settings,
    @Nullable Path stdinFile,
    @Nullable Path stdoutFile,
    Map<String, Path> files,
    List<Wanted> collect,
    @Nullable Job interactor) {

  /**
   * A file that the job should leave.
   *
   * @param destination where to copy it, or null to have it in the report
   */
  public record Wanted(String name, @Nullable Path destination) {}

  /** The most standard error that is kept of a job whose standard output is not. */
  static final int MAX_LONE_STDERR = 1 << 20;

  /** The host's heap that its report can take. */
  public long reportBytes() {
    Limits limits = settings.limits();
    long own =
        stdoutFile != null || interactor != null
            ? MAX_LONE_STDERR
            : limits.footprint().hostHeapBytes();
    if (collect.stream().anyMatch(each -> each.destination == null)) own += maxCollected();
    return own + (interactor == null ? 0 : interactor.reportBytes());
  }

  /** The most bytes of collected files that a report holds. */
  long maxCollected() {
    return Math.min(settings.limits().output(), Limits.defaults().output());
  }
}
