package dev.belljar.vm.options;

/**
 * The settings that all isolates of one engine have in common.
 *
 * @param mode when methods are compiled
 * @param printCompilation whether each compilation is reported on the host's standard error
 * @param singleIsolate a promise that the engine will only ever run one isolate
 */
public record EngineOptions(
    ExecutionMode mode, boolean printCompilation, boolean singleIsolate, ExpertOptions expert) {
  /** With the expert options that the host was started with. */
  public EngineOptions(ExecutionMode mode, boolean printCompilation, boolean singleIsolate) {
    this(mode, printCompilation, singleIsolate, ExpertOptions.ofHost());
  }

  /** A quiet engine for any number of isolates. */
  public static EngineOptions of(ExecutionMode mode) {
    return new EngineOptions(mode, false, false);
  }
}
