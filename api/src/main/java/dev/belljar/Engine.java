package dev.belljar;

import dev.belljar.files.Sources;
import dev.belljar.internal.engine.DiskCache;
import dev.belljar.internal.engine.Origin;
import dev.belljar.internal.options.VmOptions;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.posix.Libc;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Belljar's entry point. It holds what isolates share: the booted JDK, and the machine code made
 * from it. That is what makes later isolates fast, so make one engine and keep it.
 */
public final class Engine implements IsolateFactory {
  private static final String INTERNAL_PACKAGE = "jdk.internal.misc";

  /** When the methods of guests are compiled. */
  public enum Mode {
    /** Interpret and profile first, and compile what turns out to be hot. */
    MIXED,
    /** Never compile, as with {@code -Xint}. */
    INTERPRET,
    /** Compile each method at its first call, as with {@code -Xcomp}. */
    COMPILE_ALL,
    /** For tests: compile after a few calls, while the guest waits. */
    COMPILE_EARLY
  }

  private final Origin origin;

  private Engine(Origin origin) {
    this.origin = origin;
  }

  /** {@return an engine with the defaults of its {@linkplain Builder builder}} */
  public static Engine create() {
    return builder().build();
  }

  /**
   * {@return a builder for an engine that any number of isolates share} Part of the engine starts
   * in the background meanwhile.
   *
   * @throws IllegalStateException if the host JVM lacks the {@code --add-exports} option, which the
   *     message spells out
   */
  public static Builder builder() {
    Module belljar = Engine.class.getModule();
    if (!Object.class.getModule().isExported(INTERNAL_PACKAGE, belljar))
      throw new IllegalStateException(
          "Belljar needs this option on the command line of the JVM that it runs in: --add-exports java.base/"
              + INTERNAL_PACKAGE
              + "="
              + (belljar.isNamed() ? belljar.getName() : "ALL-UNNAMED"));
    Libc.linkInBackground();
    return new Builder();
  }

  /** {@return the versions of Belljar and of the JDK, in words} */
  public static String version() {
    String version = Engine.class.getPackage().getImplementationVersion();
    return "Belljar "
        + Objects.requireNonNullElse(version, "(unpackaged)")
        + " on JDK "
        + Runtime.version();
  }

  /**
   * {@return whether this engine can obey the settings} It cannot if their options ask for another
   * {@linkplain Builder#suit mode or compilation log} than it has.
   */
  public boolean suits(Settings settings) {
    return settings.translate(IsolateOptions.builder()).suit(origin.options());
  }

  @Override
  public Isolate start(Program program, Settings settings) {
    return Isolate.start(origin, program, settings);
  }

  /**
   * Starts a program that follows its code. What changes is swapped in, and if that cannot take
   * full effect, the program starts again in a new isolate. The host holds its listening sockets
   * meanwhile, and its libraries stay warm.
   *
   * @param settings must have a listener to {@linkplain Settings.Builder#watch watch}. Limits apply
   *     to each isolate apart.
   * @throws IllegalArgumentException if they have none
   * @throws IllegalStateException if the engine is dedicated
   */
  public Swap.Restarter startRestarting(Program program, Settings settings) {
    if (origin.isDedicated())
      throw new IllegalStateException("A dedicated engine has only one isolate");
    return new Swap.Restarter(this, program, settings);
  }

  @Override
  public Isolate open(Settings settings) {
    return Isolate.open(origin, settings);
  }

  @Override
  public Snapshot preload(Settings settings, String... classNames) {
    return Snapshot.preload(origin, settings, List.of(classNames));
  }

  @Override
  public Snapshot snapshot(Settings settings, Consumer<Isolate> preparation) {
    return Snapshot.prepare(origin, settings, preparation);
  }

  /**
   * Compiles sources with the JDK's compiler, which runs as a guest under the settings' limits. It
   * sees them and the settings' class path. For many compilations, keep a {@link #javac}.
   *
   * @param source one file of any name, or a folder or zip with {@code .java} files
   * @param classes the folder for the class files, which is made if need be
   * @throws java.io.UncheckedIOException if that folder cannot be made
   * @throws IllegalArgumentException if {@link Sources#read} refuses the files
   */
  public Compilation compile(Path source, Path classes, Settings settings) {
    return compileInto(List.of(source), Objects.requireNonNull(classes), settings);
  }

  /**
   * As {@link #compile(Path, Path, Settings)}, into a temporary folder. The caller closes the
   * result, which deletes that.
   */
  public Compilation compile(Path source, Settings settings) {
    return compileInto(List.of(source), null, settings);
  }

  /** As {@link #compile(Path, Settings)}, for several files, folders and zips together. */
  public Compilation compile(List<Path> sources, Settings settings) {
    return compileInto(sources, null, settings);
  }

  private Compilation compileInto(List<Path> sources, @Nullable Path classes, Settings settings) {
    try (Javac javac = javac(settings)) {
      return javac.compileInto(sources, classes);
    }
  }

  /** {@return a compiler with the settings' class path and limits, which the caller closes} */
  public Javac javac(Settings settings) {
    return new Javac(this, settings);
  }

  /** Closes every isolate and snapshot that is still open. The engine can make no more. */
  @Override
  public void close() {
    origin.closeEngine();
  }

  /** Names what differs from the defaults. */
  public static final class Builder {
    private ExecutionMode mode = ExecutionMode.MIXED;
    private boolean printCompilation;
    private boolean dedicated;
    private DiskCache disk = DiskCache.usual();

    private Builder() {}

    /** Sets when methods are compiled. The default is {@link Mode#MIXED}. */
    public Builder mode(Mode mode) {
      this.mode = ExecutionMode.valueOf(mode.name());
      return this;
    }

    /**
     * Reports each compilation on the host's standard error, as {@code -XX:+PrintCompilation} does.
     */
    public Builder printCompilation(boolean enabled) {
      printCompilation = enabled;
      return this;
    }

    /**
     * Takes those two from the {@linkplain Settings.Builder#options options} of some settings that
     * name them.
     */
    public Builder suit(Settings settings) {
      VmOptions options = settings.translate(IsolateOptions.builder());
      mode = Objects.requireNonNullElse(options.mode(), mode);
      printCompilation |= options.printsCompilation();
      return this;
    }

    /**
     * Promises that the engine will make only one isolate, and no snapshot. It then starts sooner,
     * and compiles that isolate's state into its code, which makes a long program faster. This is
     * how {@code belljar run} works.
     */
    public Builder dedicated(boolean enabled) {
      dedicated = enabled;
      return this;
    }

    /**
     * Sets where the booted JDK is kept for the next process, since booting takes seconds. A
     * dedicated engine also notes its program's hot methods there. The default is {@code
     * ~/.cache/belljar}, or under {@code XDG_CACHE_HOME}.
     */
    public Builder cache(Path folder) {
      disk = DiskCache.below(folder);
      return this;
    }

    /**
     * Keeps nothing on disk, as setting the system property {@code belljar.cache} to nothing does.
     */
    public Builder noCache() {
      disk = DiskCache.NOWHERE;
      return this;
    }

    /** {@return a new engine, which the caller closes} */
    public Engine build() {
      return new Engine(
          Origin.boot(
              new EngineOptions(mode, printCompilation, dedicated), disk, Isolate.FAILURES));
    }
  }
}
