package dev.belljar;

import dev.belljar.Usage.Footprint;
import dev.belljar.internal.calls.Bridge;
import dev.belljar.internal.calls.CallLimits;
import dev.belljar.internal.engine.ClassPathWatcher;
import dev.belljar.internal.engine.EndedException;
import dev.belljar.internal.engine.Footprints;
import dev.belljar.internal.engine.Guest;
import dev.belljar.internal.engine.Origin;
import dev.belljar.internal.files.ClassFiles;
import dev.belljar.internal.files.CodeVersions;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.explain.Explanations;
import dev.belljar.vm.jdk.misc.Signals;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.FirstUncaught;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.runtime.Meter;
import dev.belljar.vm.swap.Batch;
import dev.belljar.vm.swap.SwapResult;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * One guest JVM, with its own heap, statics, threads and files. It runs a {@linkplain
 * IsolateFactory#start program}, or was {@linkplain IsolateFactory#open opened} to be called.
 *
 * <h2>Calls</h2>
 *
 * <p>The host calls the guest, and the guest the host, through plain interfaces that both have on
 * their class paths. Arguments and results cross only as the types that an interface declares:
 *
 * <ul>
 *   <li><b>Copied:</b> primitives and their wrappers, {@code String}, arrays, enums, records,
 *       sealed interfaces of records and enums, {@code List}, {@code Set}, {@code Collection},
 *       {@code Map} and their sorted kinds, {@code Optional}, {@code BigInteger}, {@code
 *       BigDecimal}, {@code UUID}, {@code URI}, {@code ByteBuffer}, the values of {@code
 *       java.time}, and trees of plain values that are declared as {@code Object}.
 *   <li><b>Bit by bit:</b> {@code Stream}, {@code Iterator}, {@code InputStream}, {@code
 *       OutputStream}, {@code CompletionStage} and {@code CompletableFuture}.
 *   <li><b>As handles:</b> all other interfaces. The receiver can call the interface's methods, and
 *       nothing else. A handle that goes back becomes the original object again.
 * </ul>
 *
 * <p>Any number of threads may call at once. A call can throw:
 *
 * <ul>
 *   <li>{@link GuestException}, if the guest threw. A checked exception of the JDK's that the
 *       method declares arrives as itself, with that as its cause;
 *   <li>{@link ValueException}, if an argument or the result could not cross;
 *   <li>{@link IsolateEndedException}, if the isolate ended before or during the call. A call that
 *       passes a limit on time, or whose thread is interrupted, ends the isolate, since it may have
 *       stopped half way through changing something;
 *   <li>{@link java.util.concurrent.CancellationException}, if the thread was interrupted before
 *       the call began.
 * </ul>
 */
public final class Isolate implements AutoCloseable {
  static final Bridge.Failures FAILURES =
      new Bridge.Failures(GuestException::new, IsolateEndedException::new, ValueException::new);

  private final Guest guest;
  private final dev.belljar.vm.runtime.Isolate isolate;
  private final Limits limits;

  Isolate(Guest guest, Limits limits) {
    this.guest = guest;
    this.limits = limits;
    isolate = guest.isolate();
  }

  static Isolate start(Origin origin, Program program, Settings given) {
    Settings settings = program.complete(given).boundTo(origin);
    if (settings.logger() != null)
      throw new IllegalArgumentException(
          "A logger is only for an isolate that is called. A program logs to its standard error");
    // To java, an empty class path means the working directory, which the guest must not read.
    if (program.needsClassPath() && settings.classPath().isEmpty())
      throw new IllegalArgumentException(
          "The settings need a class path, in which to find " + program);
    return new Isolate(
        origin.start(settings.setupForProgram(origin), program.inVm()), settings.limits());
  }

  static Isolate open(Origin origin, Settings settings) {
    try {
      return forCalls(origin.open(settings.boundTo(origin).setupForCalls()), settings);
    } catch (EndedException ended) {
      throw new IsolateEndedException(ended.ending());
    }
  }

  static Isolate forCalls(Guest guest, Settings settings) {
    Isolate made = new Isolate(guest, settings.limits());
    try {
      if (settings.logger() instanceof System.Logger logger) made.bridge().logTo(logger);
      return made;
    } catch (RuntimeException e) {
      made.close();
      throw e;
    }
  }

  /**
   * Makes an object of a guest's class with its constructor that takes no arguments.
   *
   * @param type an interface that the class implements
   * @param className the class's binary name
   * @return a handle to the object
   * @throws IllegalArgumentException if the interface declares a type that cannot cross
   * @throws GuestException if there is no such class or constructor, or it throws
   * @throws IllegalStateException if the isolate runs a program
   */
  public <T> T instantiate(Class<T> type, String className) {
    return type.cast(bridge().instantiate(type, className));
  }

  /**
   * Makes an object of each class that the guest's class path offers as a provider of an interface,
   * as {@link java.util.ServiceLoader} would.
   *
   * @see #instantiate
   */
  public <T> List<T> services(Class<T> type) {
    return bridge().services(type).stream().map(type::cast).toList();
  }

  /**
   * Binds the abstract methods of an interface to the static methods of a guest's class that have
   * the same names and types. The guest need not know the interface. The class is initialised.
   *
   * @see #instantiate
   */
  public <T> T statics(Class<T> type, String className) {
    return type.cast(bridge().statics(type, className));
  }

  /**
   * Returns a handle to the same object, whose calls have other limits on time than the isolate's.
   *
   * @param handle one that came from this isolate
   * @param cpu replaces {@link Limits#cpu}
   * @param time replaces {@link Limits#time}
   */
  public <T> T withLimits(T handle, Duration cpu, Duration time) {
    Limits checked = limits.toBuilder().cpu(cpu).time(time).build();
    return copyOf(handle, bridge().limitsOf(handle).withTimes(checked.cpu(), checked.time()));
  }

  /**
   * Returns a handle to the same object, whose calls have their own {@link Limits#cpu}, {@link
   * Limits#time}, {@link Limits#callOutput}, {@link Limits#callBytesWritten}, {@link
   * Limits#valueSize} and {@link Limits#valueDepth}.
   *
   * @param handle one that came from this isolate
   * @param limits made from the isolate's with {@link Limits#toBuilder}
   * @throws IllegalArgumentException if any other limit differs from the isolate's
   */
  public <T> T withLimits(T handle, Limits limits) {
    if (!limits.differOnlyPerCallFrom(this.limits))
      throw new IllegalArgumentException(
          "A handle can have its own cpu, time, callOutput, callBytesWritten, valueSize and valueDepth. The other limits must be the isolate's: start from its Limits.toBuilder()");
    return copyOf(handle, limits.perCall());
  }

  @SuppressWarnings("unchecked") // The copy implements the same interface.
  private <T> T copyOf(T handle, CallLimits other) {
    return (T) bridge().withLimits(handle, other);
  }

  /**
   * Lets the guest collect an object now, instead of when the host has collected the handle.
   * Calling the handle afterwards throws {@link ValueException}.
   */
  public void release(Object handle) {
    bridge().release(handle);
  }

  /**
   * Changes the guest's classes to those in some jars and folders, while it runs and with its state
   * kept. All change, or none. The isolate must be {@linkplain Settings.Builder#swappable
   * swappable}.
   *
   * @param code as a class path: the first that has a class gives it
   * @throws IOException if one cannot be read, or is an incomplete jar
   * @throws IsolateEndedException if the isolate has ended, or an initialiser passes the limits of
   *     a call
   */
  public Swap redefine(Path... code) throws IOException {
    Map<String, byte[]> classFiles = new TreeMap<>();
    for (Path source : code)
      ClassFiles.read(source, CodeVersions.of(source).classes().keySet())
          .forEach(classFiles::putIfAbsent);
    return swap(classFiles, Arrays.stream(code).anyMatch(Files::isRegularFile));
  }

  /**
   * As {@link #redefine(Path...)}, for class files in memory.
   *
   * @param classFiles by the binary names of their classes
   */
  public Swap redefine(Map<String, byte[]> classFiles) {
    Map<String, byte[]> copies = new TreeMap<>();
    classFiles.forEach((name, bytes) -> copies.put(name.replace('.', '/'), bytes.clone()));
    return swap(copies, false);
  }

  private Swap swap(Map<String, byte[]> classFiles, boolean jarsChanged) {
    try {
      return swapOf(
          Swaps.request(
              isolate, List.of(new Batch(classFiles, null)), jarsChanged, guest.allowance()));
    } catch (IsolateEndedError ended) {
      throw new IsolateEndedException(Objects.requireNonNull(isolate.ending()));
    }
  }

  private static Swap swapOf(SwapResult result) {
    return switch (result) {
      case SwapResult.Applied(var redefined, var added, var unfinished) ->
          new Swap.Applied(redefined, added, unfinished);
      case SwapResult.Refused(String reason) -> new Swap.Refused(reason);
      case SwapResult.NotCompiled(String reason) -> new Swap.Refused(reason);
    };
  }

  /**
   * Tells an embedder's listener what a watcher has done.
   *
   * @param outdated takes the reason why only a new isolate would run the code as it is now
   */
  record SwapRelay(Swap.Listener listener, Consumer<String> outdated)
      implements ClassPathWatcher.Listener {
    @Override
    public void swapped(SwapResult result, Duration time) {
      listener.swapped(swapOf(result), time);
      if (result instanceof SwapResult.Refused(String reason)) outdated.accept(reason);
      if (result instanceof SwapResult.Applied applied && !applied.unfinished().isEmpty())
        outdated.accept(applied.unfinished().getFirst());
    }

    @Override
    public void tooLate() {
      outdated.accept("the code has changed");
    }

    @Override
    public void incomplete(String problem) {
      listener.incomplete(problem);
    }
  }

  /** Waits until the isolate has ended. An interrupt leaves it running. */
  public Result await() throws InterruptedException {
    return resultOf(isolate.awaitEnd());
  }

  /** Waits until the isolate has ended, or returns nothing when the time is up. */
  public Optional<Result> await(Duration timeout) throws InterruptedException {
    return Optional.ofNullable(isolate.awaitEnd(timeout)).map(this::resultOf);
  }

  /** {@return the result, or nothing if the isolate has not ended} */
  public Optional<Result> result() {
    return Optional.ofNullable(isolate.ending()).map(this::resultOf);
  }

  /** {@return the standard output so far, unless that goes to a stream} */
  public String stdout() {
    return guest.captures().stdout().text();
  }

  /** {@return the standard error so far, unless that goes to a stream} */
  public String stderr() {
    return guest.captures().stderr().text();
  }

  /** {@return a view of the threads, heap and loaders of the running guest} */
  public Inspector inspector() {
    return new Inspector(isolate);
  }

  /** {@return where the isolate listens for a {@linkplain Settings.Builder#debug debugger}} */
  public Optional<InetSocketAddress> debugAddress() {
    return Optional.ofNullable(guest.debugAddress());
  }

  /** {@return what the isolate has used so far} */
  public Usage usage() {
    Meter meter = isolate.meter();
    return new Usage(
        Duration.ofNanos(meter.cpuTime()),
        Duration.ofNanos(meter.wallTime()),
        isolate.heap().peakUsed(),
        isolate.heap().used(),
        isolate.heap().history().count(),
        isolate.threads().ownCount(),
        Callers.of(isolate).count());
  }

  /** {@return the fuel that the guest has spent so far, if its settings have that counted} */
  public OptionalLong fuel() {
    return Result.fuelOf(guest);
  }

  /**
   * Makes a task, which runs only while it is given fuel. The isolate must be {@linkplain
   * Settings.Builder#deterministic deterministic}, and can have one unfinished task at a time.
   *
   * @param calls calls into this isolate. It runs on a virtual thread of its own, which the thread
   *     that resumes the task carries.
   */
  public Task task(Runnable calls) {
    if (!isolate.isDeterministic())
      throw new IllegalStateException("A task needs an isolate whose settings are deterministic");
    return new Task(isolate, calls);
  }

  /**
   * {@return the most that the isolate may be taking now, with the threads and classes that it has}
   */
  public Footprint footprint() {
    return new Footprint(
        Footprints.inHostHeap(
            isolate.loaders().metaspaceUsed(),
            guest.captures().stdout().length() + guest.captures().stderr().length()),
        Footprints.outsideHostHeap(
            isolate.heap().peakUsed(),
            isolate.heap().rawMemory().used(),
            isolate.threads().reservedStack()));
  }

  /**
   * Sends the guest a signal, and returns at once. As on HotSpot, {@code TERM}, {@code INT} and
   * {@code HUP} make it run its shutdown hooks and exit, unless it has handlers of its own.
   *
   * @param name without {@code SIG}
   * @throws IllegalArgumentException if there is no such signal
   */
  public void signal(String name) {
    if (!isolate.hasEnded()) Signals.deliver(isolate, name);
  }

  /**
   * Ends the isolate, unless it has ended, and returns at once. The guest cannot catch or delay
   * this: no {@code finally} block and no shutdown hook runs.
   */
  public void kill() {
    isolate.kill("the host killed it");
  }

  /**
   * Kills the isolate, waits until its threads and callers have left it, and releases its memory
   * and files. From within a call that the guest makes to the host, it does not wait.
   */
  @Override
  public void close() {
    isolate.close();
  }

  dev.belljar.vm.runtime.Isolate inVm() {
    return isolate;
  }

  Bridge bridge() {
    Bridge bridge = guest.bridge();
    if (bridge == null)
      throw new IllegalStateException(
          "An isolate that runs a program cannot be called: make one with open()");
    return bridge;
  }

  private Result resultOf(Ending ending) {
    List<Explanation> explanations = new ArrayList<>();
    for (var each : Explanations.all(isolate)) explanations.add(new Explanation(each));
    Thrown uncaught = isolate.attachment(FirstUncaught.class, FirstUncaught::new).get();
    return new Result(
        outcomeOf(ending),
        guest,
        usage(),
        List.copyOf(explanations),
        uncaught == null ? null : outcomeOf(new Ending.Threw(uncaught)));
  }

  static Outcome outcomeOf(Ending ending) {
    // Linking a pattern switch would add to the time of every short run.
    if (ending instanceof Ending.Exited exited) return new Outcome.Exited(exited.status());
    return switch (ending) {
      case Ending.Exited(int status) -> new Outcome.Exited(status);
      case Ending.Threw(Thrown thrown) ->
          thrown.outOfMemory()
              ? new Outcome.OutOfMemory(new GuestException(thrown))
              : new Outcome.Threw(new GuestException(thrown));
      case Ending.Exceeded exceeded ->
          new Outcome.Exceeded(Outcome.Limit.valueOf(exceeded.limit().name()));
      case Ending.Killed(String reason) -> new Outcome.Killed(reason);
      case Ending.Crashed crash -> new Outcome.Crashed(crash.reason(), crash.cause());
    };
  }
}
