package dev.belljar;

import dev.belljar.internal.engine.ClassPathWatcher;
import dev.belljar.internal.engine.Origin;
import dev.belljar.internal.engine.Setup;
import dev.belljar.internal.engine.Streams;
import dev.belljar.internal.files.ClassPaths;
import dev.belljar.internal.options.OptionPaths;
import dev.belljar.internal.options.VmOptions;
import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.net.Tenancy;
import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.FuelOptions;
import dev.belljar.vm.options.IsolateOptions;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that an isolate starts with: its class path, limits, grants, options, properties and streams.
 * Immutable, so any number of isolates can share one, unless it holds a stream.
 */
public final class Settings {
  private static final List<String> ENCODINGS =
      List.of("stdin.encoding", "stdout.encoding", "stderr.encoding");

  private final Builder values;
  private final Limits limits;

  /** As the guest sees them. */
  private final List<String> classPath;

  private Settings(Builder values) {
    this.values = values;
    if (fuelOptions() != null) checkCountable();
    if (values.collector != null) checkRepeatable(Collector.valueOf(values.collector.name()));
    if (values.options.isEmpty()) {
      limits = values.limits;
      classPath = values.classPath;
      return;
    }
    IsolateOptions.Builder isolate = IsolateOptions.builder();
    VmOptions words = translate(isolate);
    if (words.jdwp() != null && fuelOptions() != null)
      throw new IllegalArgumentException("A guest that counts fuel cannot be debugged");
    String named = words.classPath();
    IsolateOptions translated = isolate.build();
    checkRepeatable(translated.heap().collector());
    limits = values.limits.withMemoryOf(translated);
    classPath =
        named != null && values.classPath.isEmpty() ? ClassPaths.entries(named) : values.classPath;
  }

  private @Nullable FuelOptions fuelOptions() {
    Long seed = values.seed;
    if (seed == null && values.limits.fuel() == Long.MAX_VALUE) return null;
    return new FuelOptions(values.limits.fuel(), seed != null, seed == null ? 0 : seed);
  }

  /** With more than one thread, what a collection leaves depends on how they race. */
  private void checkRepeatable(Collector collector) {
    if (values.seed != null && collector != Collector.SERIAL)
      throw new IllegalArgumentException(
          "A deterministic guest needs the Serial collector, not " + collector.label());
  }

  private void checkCountable() {
    if (values.swappable || values.watch != null)
      throw new IllegalArgumentException("A guest that counts fuel cannot be swapped or watched");
    if (values.seed == null) return;
    HostAccess.Builder access = HostAccess.builder();
    values.grants.applyTo(access);
    GrantSet grants = access.build().grants();
    if (grants.all() || !grants.net().isEmpty() || !grants.run().isEmpty())
      throw new IllegalArgumentException(
          "A deterministic guest cannot be granted the network or processes: grant it files and variables only");
  }

  /** {@return whether the guest is deterministic or has a limit on fuel} */
  public boolean countsFuel() {
    return fuelOptions() != null;
  }

  /** {@return the default limits, no grants, an empty input and captured output} */
  public static Settings defaults() {
    return builder().build();
  }

  /** {@return the default settings, but with these limits} */
  public static Settings of(Limits limits) {
    return builder().limits(limits).build();
  }

  /** {@return a builder with the default settings} */
  public static Builder builder() {
    return new Builder();
  }

  /** {@return a builder with these settings} */
  public Builder toBuilder() {
    return values.copy();
  }

  /** {@return the jars and folders of the class path, as absolute paths} */
  public List<Path> classPath() {
    Path directory = workingDirectory();
    List<Path> paths = new ArrayList<>();
    for (String entry : classPath) paths.add(directory.resolve(entry));
    return List.copyOf(paths);
  }

  /** {@return the limits, with the changes that options such as {@code -Xmx} make} */
  public Limits limits() {
    return limits;
  }

  /** {@return the grants} */
  public Grants grants() {
    return values.grants;
  }

  Path workingDirectory() {
    return values.workingDirectory != null ? values.workingDirectory : Path.of("").toAbsolutePath();
  }

  /** These settings, for a guest whose listening sockets the host holds. */
  Settings with(Tenancy tenancy) {
    Builder copy = values.copy();
    copy.tenancy = tenancy;
    return new Settings(copy);
  }

  /**
   * These settings, for one of the versions of a program that restarts. None may close the streams
   * that the next one needs.
   */
  Settings forRestarts(Tenancy tenancy, ClassPathWatcher.Listener relay) {
    Builder copy = with(tenancy).values.copy();
    copy.restarts = relay;
    copy.givesStreams = false;
    return new Settings(copy);
  }

  System.@Nullable Logger logger() {
    return values.logger;
  }

  /** Null unless the guest is watched. */
  Swap.@Nullable Listener watch() {
    return values.watch;
  }

  Settings withFirstOnClassPath(String entry) {
    if (classPath().contains(workingDirectory().resolve(entry))) return this;
    Builder copy = values.copy();
    copy.classPath = new ArrayList<>(classPath);
    copy.classPath.addFirst(Builder.checkedEntry(entry));
    return new Settings(copy);
  }

  /** These settings with a snapshot's class path before their own entries. */
  Settings boundTo(Origin origin) {
    List<Path> fixed = origin.classPath();
    if (fixed == null) return this;
    List<Path> all = new ArrayList<>(fixed);
    for (Path entry : classPath()) {
      if (!fixed.contains(entry)) all.add(entry);
      else if (all.size() > fixed.size())
        throw new IllegalArgumentException(
            all.getLast()
                + " cannot come before "
                + entry
                + ", which the snapshot has loaded from");
    }
    return toBuilder().classPath(all).build();
  }

  /** For an isolate that runs a program, or is prepared for a snapshot. */
  Setup setupForProgram(Origin origin) {
    Duration cpu = least(limits.cpu(), limits.totalCpu());
    // Measuring would slow the start of a guest that has the host to itself, whose clock will do.
    boolean measures = !origin.isDedicated() || cpu.compareTo(Limits.FOREVER) < 0;
    return setup(measures ? cpu : null, least(limits.time(), limits.totalTime()));
  }

  Setup setupForCalls() {
    return setup(limits.totalCpu(), limits.totalTime());
  }

  private static Duration least(Duration a, Duration b) {
    return a.compareTo(b) < 0 ? a : b;
  }

  private Setup setup(@Nullable Duration maxCpu, Duration maxTime) {
    IsolateOptions.Builder isolate = IsolateOptions.builder().maxCpu(maxCpu).maxTime(maxTime);
    VmOptions words = translate(isolate);
    isolate.property("java.class.path", String.join(File.pathSeparator, classPath));
    Streams streams = new Streams(values.stdout, values.stderr, limits.output(), values.log);
    return new Setup(
        isolate,
        words,
        access(streams),
        streams,
        classPath(),
        limits.perCall(),
        values.recorded,
        countsFuel(),
        values.restarts != null || values.watch == null
            ? values.restarts
            : new Isolate.SwapRelay(values.watch, _ -> {}));
  }

  /** The options come last, and so have the last word. */
  VmOptions translate(IsolateOptions.Builder isolate) {
    HeapOptions.Builder heap = HeapOptions.builder();
    values.limits.applyTo(isolate, heap);
    if (values.collector != null) heap.collector(Collector.valueOf(values.collector.name()));
    heap.maxPauseMillis(values.pauseGoalMillis);
    isolate
        .fuel(fuelOptions())
        .enablePreview(values.preview)
        .swappable(values.swappable || values.watch != null)
        .restartable(values.restarts != null)
        .explanations(values.explanations);
    if (!values.inheritsStreams) for (String name : ENCODINGS) isolate.property(name, "UTF-8");
    for (var property : values.properties.entrySet())
      isolate.property(property.getKey(), property.getValue());
    if (values.assertions)
      isolate.addAssertion(new AssertionSwitch(AssertionSwitch.Scope.ALL, "", true));
    return new VmOptions(
        values.options, isolate, heap, new OptionPaths(workingDirectory(), values.client));
  }

  private HostAccess access(Streams streams) {
    HostAccess.Builder access =
        HostAccess.builder()
            .workingDirectory(workingDirectory())
            .worksInTemporaryFolder(values.worksInTemporaryFolder && !values.grants.reachesFiles())
            .environment(values.environment)
            .tenancy(values.tenancy)
            .client(values.client)
            .maxOutput(limits.output())
            .maxOpenFiles(limits.openFiles())
            .maxBytesWritten(limits.bytesWritten());
    if (values.inheritsStreams && values.givesStreams) access.takeStreams();
    else if (values.inheritsStreams) access.inheritStreams();
    else
      access
          .stdin(values.stdin != null ? values.stdin : new ByteArrayInputStream(values.input))
          .stdout(streams.stdout())
          .stderr(streams.stderr());
    for (var variable : values.variables.entrySet())
      access.variable(variable.getKey(), variable.getValue());
    values.grants.applyTo(access);
    return access.build();
  }

  /** Names the settings that differ from the defaults. */
  public static final class Builder {
    private List<String> classPath = List.of();
    private Limits limits = Limits.defaults();
    private Grants grants = Grants.none();
    private final List<String> options = new ArrayList<>();
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final Map<String, String> variables = new LinkedHashMap<>();
    private @Nullable Map<String, String> environment;
    private @Nullable Path workingDirectory;
    private @Nullable GarbageCollector collector;
    private int pauseGoalMillis;
    private boolean worksInTemporaryFolder;
    private @Nullable Long seed;
    private boolean assertions;
    private boolean preview;
    private boolean swappable;
    private boolean recorded;
    private boolean inheritsStreams;
    private boolean givesStreams;
    private byte[] input = new byte[0];
    private @Nullable InputStream stdin;
    private @Nullable OutputStream stdout;
    private @Nullable OutputStream stderr;
    private @Nullable Consumer<String> log;
    private System.@Nullable Logger logger;
    private @Nullable Consumer<String> explanations;
    private Swap.@Nullable Listener watch;
    private ClassPathWatcher.@Nullable Listener restarts;
    private @Nullable Tenancy tenancy;
    private @Nullable ClientProcess client;

    private Builder() {}

    /** Sets the jars and folders in which the guest finds classes. It may read them. */
    public Builder classPath(Path... entries) {
      return classPath(List.of(entries));
    }

    /**
     * Sets the jars and folders in which the guest finds classes. It may read them.
     *
     * @throws IllegalArgumentException if a name holds the character that separates a class path
     */
    public Builder classPath(List<Path> entries) {
      classPath =
          entries.stream().map(entry -> checkedEntry(entry.toAbsolutePath().toString())).toList();
      return this;
    }

    /**
     * Sets the class path as {@code java -cp} does: {@code lib/*} stands for the jars in {@code
     * lib}, and an empty entry for the working directory. Set {@linkplain #workingDirectory that}
     * first.
     */
    public Builder classPath(String path) {
      classPath =
          ClassPaths.expand(path, workingDirectory != null ? workingDirectory : Path.of(""));
      return this;
    }

    private static String checkedEntry(String entry) {
      if (!entry.contains(File.pathSeparator)) return entry;
      throw new IllegalArgumentException(
          "An entry of a class path cannot contain '" + File.pathSeparator + "': " + entry);
    }

    /** Replaces the default limits. */
    public Builder limits(Limits limits) {
      this.limits = Objects.requireNonNull(limits);
      return this;
    }

    /** Replaces the default, which grants nothing. */
    public Builder grants(Grants grants) {
      this.grants = Objects.requireNonNull(grants);
      return this;
    }

    /**
     * Adds options of {@code java}, for the heap's layout, logs, agents, assertions, modules and
     * all else that {@code belljar run} takes from HotSpot. Each is one word, such as {@code
     * -Xmn8m} or {@code --add-opens=java.base/java.lang=ALL-UNNAMED}. They override the other
     * settings, and some name files for the host to write, so they must not come from a guest's
     * author.
     */
    public Builder options(String... words) {
      options.addAll(List.of(words));
      return this;
    }

    /** Chooses the collector, as {@code -XX:+UseG1GC} and its like do. */
    public Builder collector(GarbageCollector collector) {
      this.collector = Objects.requireNonNull(collector);
      return this;
    }

    /**
     * Sets how long a pause should take at most, as {@code -XX:MaxGCPauseMillis} does. G1 aims at
     * that in every pause but a full collection, and the others in their young collections.
     *
     * @throws IllegalArgumentException if it is less than a millisecond
     */
    public Builder pauseGoal(Duration goal) {
      long millis = TimeUnit.MILLISECONDS.convert(goal);
      if (millis < 1) throw new IllegalArgumentException("a goal for pauses must be at least 1 ms");
      pauseGoalMillis = (int) Math.min(millis, Integer.MAX_VALUE);
      return this;
    }

    /**
     * Makes each run with this seed the same: its threads take turns in an order that the seed
     * decides, its clocks are virtual, and its random numbers are seeded. It counts {@linkplain
     * Limits#fuel fuel}, and can be granted neither the network nor processes.
     */
    public Builder deterministic(long seed) {
      this.seed = seed;
      return this;
    }

    /** Sets a system property of the guest's. It sees none of the host's own. */
    public Builder property(String name, String value) {
      properties.put(Objects.requireNonNull(name), Objects.requireNonNull(value));
      return this;
    }

    /** Sets an environment variable of the guest's. */
    public Builder variable(String name, String value) {
      variables.put(Objects.requireNonNull(name), Objects.requireNonNull(value));
      return this;
    }

    /**
     * Replaces the host's environment as the one that {@link Grants#allowEnv} and {@link
     * Grants#all} show.
     */
    public Builder environment(Map<String, String> outside) {
      environment = Map.copyOf(outside);
      return this;
    }

    /**
     * Sets where the guest's relative paths start, which grants nothing. The default is the host's.
     */
    public Builder workingDirectory(Path directory) {
      workingDirectory = directory.toAbsolutePath();
      return this;
    }

    /**
     * Makes the guest's private temporary folder its working directory, so that it can write to
     * relative paths. A guest with a grant on files or programs keeps the other working directory.
     */
    public Builder workInTemporaryFolder(boolean enabled) {
      worksInTemporaryFolder = enabled;
      return this;
    }

    /** Enables {@code assert} in the guest's own classes, as {@code -ea} does. */
    public Builder assertions(boolean enabled) {
      assertions = enabled;
      return this;
    }

    /** Accepts classes that use preview features, as {@code --enable-preview} does. */
    public Builder preview(boolean enabled) {
      preview = enabled;
      return this;
    }

    /**
     * Allows {@link Isolate#redefine}. The guest's own code then runs slower, and is not shared
     * with other isolates of its snapshot.
     */
    public Builder swappable(boolean enabled) {
      swappable = enabled;
      return this;
    }

    /**
     * Makes the isolate swappable, and swaps in each class that changes: on its class path, where
     * any of its loaders has found a class, or in the sources of a {@link Program#source}.
     */
    public Builder watch(Swap.Listener listener) {
      watch = Objects.requireNonNull(listener);
      return this;
    }

    /**
     * Lets a debugger attach over JDWP, as {@code -agentlib:jdwp} with {@code server=y} does. The
     * isolate then shares no code with others, and is swappable. Whoever reaches the address can do
     * all that the guest can.
     *
     * @param address with port 0 for any that is free; see {@link Isolate#debugAddress}
     * @param suspend whether the guest waits for a debugger before any of its code runs
     */
    public Builder debug(InetSocketAddress address, boolean suspend) {
      return options(
          "-agentlib:jdwp=transport=dt_socket,server=y,quiet=y,suspend="
              + (suspend ? "y" : "n")
              + ",address="
              + address.getHostString()
              + ":"
              + address.getPort());
    }

    /** Records the isolate's life, for {@link Result#writeReport}. */
    public Builder recorded(boolean enabled) {
      recorded = enabled;
      return this;
    }

    /** Gives each isolate this text, in UTF-8, as its standard input. */
    public Builder stdin(String text) {
      input = text.getBytes(StandardCharsets.UTF_8);
      stdin = null;
      inheritsStreams = false;
      return this;
    }

    /** Connects standard input to a stream, which Belljar does not close. It may block. */
    public Builder stdin(InputStream stream) {
      stdin = Objects.requireNonNull(stream);
      inheritsStreams = false;
      return this;
    }

    /** Sends standard output to a stream, which Belljar does not close, instead of capturing it. */
    public Builder stdout(OutputStream stream) {
      stdout = Objects.requireNonNull(stream);
      inheritsStreams = false;
      return this;
    }

    /** Sends standard error to a stream, which Belljar does not close, instead of capturing it. */
    public Builder stderr(OutputStream stream) {
      stderr = Objects.requireNonNull(stream);
      inheritsStreams = false;
      return this;
    }

    /**
     * Gives the guest the three standard streams of the host's process, with their encodings and
     * their terminal. If one of them is set afterwards, the others become plain streams too.
     */
    public Builder inheritStreams() {
      stdin(System.in).stdout(System.out).stderr(System.err).inheritsStreams = true;
      givesStreams = false;
      client = null;
      return this;
    }

    /**
     * As {@link #inheritStreams}, for a guest that has the process to itself: it may also seek in
     * the streams, and close them for the host too.
     */
    public Builder giveStreams() {
      inheritStreams().givesStreams = true;
      return this;
    }

    /**
     * Lets the guest take a client's process for its own. It gets that one's working directory, id
     * and standard streams, the grants choose from that one's environment, and child processes
     * become that one's children.
     */
    public Builder onBehalfOf(Client other) {
      giveStreams().workingDirectory(other.directory());
      stdin = null;
      stdout = other.stdout();
      stderr = other.stderr();
      client = other.inVm();
      return this;
    }

    /**
     * Takes the lines that would be mixed into the guest's output: those of {@code -Xlog} that go
     * to no file, and one for each option that is accepted but not obeyed. The guest may be stopped
     * meanwhile, so the consumer must neither call it nor block.
     */
    public Builder log(Consumer<String> lines) {
      log = Objects.requireNonNull(lines);
      return this;
    }

    /**
     * Takes what the guest writes to the loggers of {@link System#getLogger}, with each one's name
     * before the message. This is only for an isolate that is {@linkplain IsolateFactory#open
     * called}.
     */
    public Builder logger(System.Logger logger) {
      this.logger = Objects.requireNonNull(logger);
      return this;
    }

    /**
     * Takes the text of each {@link Explanation} of an uncaught error at once, on the guest's
     * thread. They are in the {@link Result} either way.
     */
    public Builder explanations(Consumer<String> texts) {
      explanations = Objects.requireNonNull(texts);
      return this;
    }

    /**
     * {@return the settings as they are now}
     *
     * @throws IllegalArgumentException if an {@linkplain #options option} makes no sense
     */
    public Settings build() {
      return new Settings(copy());
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.classPath = classPath;
      copy.limits = limits;
      copy.grants = grants;
      copy.options.addAll(options);
      copy.properties.putAll(properties);
      copy.variables.putAll(variables);
      copy.workingDirectory = workingDirectory;
      copy.worksInTemporaryFolder = worksInTemporaryFolder;
      copy.collector = collector;
      copy.pauseGoalMillis = pauseGoalMillis;
      copy.seed = seed;
      copy.assertions = assertions;
      copy.preview = preview;
      copy.swappable = swappable;
      copy.recorded = recorded;
      copy.inheritsStreams = inheritsStreams;
      copy.givesStreams = givesStreams;
      copy.environment = environment;
      copy.input = input;
      copy.stdin = stdin;
      copy.stdout = stdout;
      copy.stderr = stderr;
      copy.log = log;
      copy.logger = logger;
      copy.explanations = explanations;
      copy.watch = watch;
      copy.restarts = restarts;
      copy.tenancy = tenancy;
      copy.client = client;
      return copy;
    }
  }
}
