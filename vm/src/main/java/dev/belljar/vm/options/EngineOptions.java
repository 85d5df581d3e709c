package dev.belljar.vm.options;

/**
 * The settings that all isolates of one engine have in common.
 *
 * @param mode when methods are compiled
 * @param printCompilation whether each compilation is reported on the host's standard error
 * @param singleIsolate a promise that the engine will only ever run one isolate
 * @param metered whether all code counts fuel, which then every isolate must ask for
 * @param classCache the most that the cached classes may cost, in bytes of a guest's metaspace
 */
public record EngineOptions(
    ExecutionMode mode,
    boolean printCompilation,
    boolean singleIsolate,
    boolean metered,
    long classCache,
    ExpertOptions expert) {
  private static final long MAX_CLASS_CACHE = 128 << 20;

  /**
   * A class takes about four times its charge in the host's heap, of which the caches of all
   * engines get a quarter.
   */
  public static long allClassCaches() {
    return Runtime.getRuntime().maxMemory() / 16;
  }

  public static long usualClassCache() {
    return Math.min(MAX_CLASS_CACHE, allClassCaches());
  }

  /** With the expert options that the host was started with. */
  public EngineOptions(ExecutionMode mode, boolean printCompilation, boolean singleIsolate) {
    this(mode, printCompilation, singleIsolate, false, usualClassCache(), ExpertOptions.ofHost());
  }

  public EngineOptions withMetering() {
    return new EngineOptions(mode, printCompilation, singleIsolate, true, classCache, expert);
  }

  /** A quiet engine for any number of isolates. */
  public static EngineOptions of(ExecutionMode mode) {
    return new EngineOptions(mode, false, false);
  }
}
