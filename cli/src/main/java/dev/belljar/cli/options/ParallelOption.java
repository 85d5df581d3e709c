package dev.belljar.cli.options;

import picocli.CommandLine.Option;

/** The {@code --parallel} of {@code batch} and {@code test}, as a mixin. */
public final class ParallelOption {
  private static final int MOST = 4096;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "The most to run at once, if memory allows (default: one for each processor).")
  private int count = Runtime.getRuntime().availableProcessors();

  public int count() {
    if (count >= 1 && count <= MOST) return count;
    throw UsageException.invalid(
        "--parallel " + count, "expected a whole number from 1 to " + MOST);
  }
}
