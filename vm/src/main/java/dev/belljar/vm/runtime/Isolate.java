package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.fuel.Fuel;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.gc.plan.Plan;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.logging.Log;
import dev.belljar.vm.logging.PauseLog;
import dev.belljar.vm.memory.Block;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.options.FuelOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.Limit;
import dev.belljar.vm.posix.Entropy;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.registry.FrozenState;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.registry.Registry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One guest JVM. It holds the parts together, and sees them through from start to release. */
public final class Isolate implements AutoCloseable {
  private final Engine engine;
  private final IsolateOptions options;
  private final Block block;
  private final Registry registry;
  private final Heap heap;
  private final Host host;
  private final Log log;
  private final Meter meter;
  private final @Nullable Fuel fuel;
  private final Embedder embedder;
  private final Initialization initialization;
  private final Threads threads = new Threads(this);
  private final Safepoints safepoints = new Safepoints(threads);
  private final CollectionDriver collector = new CollectionDriver(this);
  private final Monitors monitors = new Monitors();
  private final List<IsolateListener> listeners;
  private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final long startMillis = System.currentTimeMillis();
  private final long startNanos = System.nanoTime();
  private volatile boolean redefinable;
  private volatile UpperLayers.@Nullable Debugger debugger;
  private boolean closed;

  /** An isolate with an empty heap, in which the JDK has yet to boot. */
  public Isolate(
      Engine engine,
      IsolateOptions options,
      HostAccess access,
      @Nullable IsolateListener listener) {
    this(engine, options, access, listener, Block::zeroed, null);
  }

  /**
   * An isolate that goes on where a frozen one stopped, but has no threads yet.
   *
   * @param listener one beside those of the engine
   * @param source gives a block that starts with the frozen one's bytes
   */
  public Isolate(
      Engine engine,
      IsolateOptions options,
      HostAccess access,
      @Nullable IsolateListener listener,
      Block.Source source,
      @Nullable FrozenState frozen) {
    this.engine = engine;
    this.options = options;
    FuelOptions counting = options.fuel();
    if (engine.options().metered() != (counting != null))
      throw new IllegalArgumentException(
          "A metered engine runs the isolates that count fuel, and no others");
    fuel = counting == null ? null : new Fuel(counting, Heap.maxSize(options.heap()));
    listeners = new CopyOnWriteArrayList<>(engine.layers().listeners());
    if (listener != null) listeners.addFirst(listener);
    initialization = new Initialization(frozen != null);
    block = reserve(source, Heap.blockSize(options.heap()), access.grants().all());
    boolean ownsClasses = options.swappable() && !options.restartable();
    registry =
        frozen == null
            ? new Registry(engine.image(), engine.classCache(), ownsClasses)
            : new Registry(frozen, engine.classCache(), ownsClasses);
    classes().guards().copyTo(memory());
    HeapImage image = frozen == null ? HeapImage.EMPTY : frozen.heap();
    heap = Plan.create(options.heap(), memory(), classes(), image, collector);
    heap.holdReferents(fuel != null);
    embedder = engine.layers().embedder().apply(this);
    host = new Host(access, embedder);
    meter = new Meter(this, options);
    log = new Log(options.logs(), access.client());
    PauseLog.attach(log, heap, options.heap());
    engine.add(this);
    for (IsolateListener each : listeners) each.created(this);
  }

  /** A guest that is trusted with everything gets all the room for mapped files that there is. */
  private static Block reserve(Block.Source source, long size, boolean prefersLargest) {
    try {
      return source.map(prefersLargest ? Heap.LARGEST_BLOCK : size);
    } catch (PosixException e) {
      if (prefersLargest) return reserve(source, size, false);
      throw new UncheckedIOException(
          "Could not reserve " + (size >> 20) + " MiB for the guest's memory: " + e.reason(),
          new IOException(e));
    }
  }

  public Engine engine() {
    return engine;
  }

  public IsolateOptions options() {
    return options;
  }

  /** When the isolate was made, by {@link System#currentTimeMillis}. */
  public long startMillis() {
    return startMillis;
  }

  /** When the isolate was made, by {@link System#nanoTime}. */
  public long startNanos() {
    return startNanos;
  }

  /**
   * Whether an agent may replace method bodies, those of the JDK included if no one shares them.
   */
  public boolean isRedefinable() {
    return redefinable;
  }

  public void makeRedefinable() {
    redefinable = true;
  }

  /** Null unless a debugger can attach. */
  public UpperLayers.@Nullable Debugger debugger() {
    return debugger;
  }

  public void setDebugger(UpperLayers.Debugger agent) {
    debugger = agent;
  }

  /** Whether no other isolate has the class, its links or its code. */
  public boolean owns(VmClass type) {
    return engine.options().singleIsolate() || type.sharing() == Sharing.PRIVATE;
  }

  /** Whether no other isolate runs the method's code. */
  public boolean owns(VmMethod method) {
    return method.isVariant() || owns(method.source());
  }

  public Memory memory() {
    return block.memory();
  }

  public Registry registry() {
    return registry;
  }

  public ClassTable classes() {
    return registry.classes();
  }

  public Loaders loaders() {
    return registry.loaders();
  }

  public Modules modules() {
    return registry.modules();
  }

  public Heap heap() {
    return heap;
  }

  public Host host() {
    return host;
  }

  public Log log() {
    return log;
  }

  public List<IsolateListener> listeners() {
    return listeners;
  }

  public Meter meter() {
    return meter;
  }

  /** Null unless the engine is metered. */
  public @Nullable Fuel fuel() {
    return fuel;
  }

  public boolean isDeterministic() {
    return fuel != null && fuel.isDeterministic();
  }

  /** What the guest sees of a date that a file has. */
  public Instant dateOfFile(Instant real) {
    return isDeterministic() ? Fuel.withoutRealClock(real) : real;
  }

  /** A seed for what the guest takes to be random. */
  public long entropy() {
    return fuel != null && fuel.isDeterministic() ? fuel.nextRandom() : Entropy.nextLong();
  }

  public Threads threads() {
    return threads;
  }

  public Embedder embedder() {
    return embedder;
  }

  public Safepoints safepoints() {
    return safepoints;
  }

  public CollectionDriver collector() {
    return collector;
  }

  public Monitors monitors() {
    return monitors;
  }

  public Initialization initialization() {
    return initialization;
  }

  /**
   * State that a layer above keeps for this isolate, made on first use. It holds no guest reference
   * and is not part of a snapshot. If it is a listener, it joins the list.
   */
  public <T> T attachment(Class<T> type, Supplier<T> create) {
    Object known = attachments.get(type);
    if (known != null) return type.cast(known);
    return type.cast(
        attachments.computeIfAbsent(
            type,
            _ -> {
              T state = create.get();
              if (state instanceof IsolateListener listener) listeners.add(listener);
              return state;
            }));
  }

  /**
   * Moves every live object to where it will stay. The isolate must end before the other threads
   * can go on: what they wait for is forgotten.
   */
  public FrozenState freeze() {
    assert safepoints.hasStoppedOthers();
    monitors.deflateForGood(memory());
    return registry.freeze(heap.freeze(collector));
  }

  public void crash(Throwable fault) {
    String reason =
        fault instanceof CorruptGuestError
            ? "the guest corrupted its memory: " + fault.getMessage()
            : fault.toString();
    end(new Ending.Crashed(reason, fault));
  }

  public void kill(String reason) {
    end(new Ending.Killed(reason));
  }

  /**
   * Makes every guest thread unwind, without running any more guest code. The first ending counts.
   */
  public void end(Ending how) {
    if (hasEnded()) return;
    // The guest may have passed its limit since its last checkpoint.
    if (fuel != null
        && fuel.finish()
        && (how instanceof Ending.Exited || how instanceof Ending.Threw))
      how = new Ending.Exceeded(Limit.FUEL);
    GuestThread current = Carrier.runningGuestOf(this);
    for (IsolateListener each : listeners) each.ending(this, how, current);
    if (!ending.compareAndSet(null, how)) return;
    threads.stopAll();
    meter.stop();
    host.abort();
    ended.countDown();
  }

  public boolean hasEnded() {
    return ending.get() != null;
  }

  /** Null while the isolate is running. */
  public @Nullable Ending ending() {
    return ending.get();
  }

  public Ending awaitEnd() throws InterruptedException {
    ended.await();
    return Objects.requireNonNull(ending.get());
  }

  /** Returns null if the isolate is still running when the time is up. */
  public @Nullable Ending awaitEnd(Duration timeout) throws InterruptedException {
    return ended.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)
        ? ending.get()
        : null;
  }

  /** Kills the guest if need be, waits for its threads to leave, and releases all that it held. */
  @Override
  public void close() {
    kill("the isolate was closed");
    if (embedder.isInCallback()) Thread.startVirtualThread(this::release);
    else release();
  }

  private synchronized void release() {
    if (closed) return;
    closed = true;
    embedder.retire();
    threads.awaitNone();
    heap.close();
    try (block;
        host) {
      for (IsolateListener each : listeners) each.closed();
    } finally {
      registry.close();
      engine.remove(this);
    }
  }
}
