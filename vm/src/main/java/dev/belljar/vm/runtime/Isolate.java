package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.memory.Block;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One guest JVM: its memory, threads, classes and way out to the host. */
public final class Isolate implements AutoCloseable {
  private final Engine engine;
  private final IsolateOptions options;
  private final Block block;
  private final ClassTable classes;
  private final Heap heap;
  private final Host host;
  private final Log log;
  private final Meter meter;
  private final @Nullable Observer observer;
  private final Threads threads = new Threads(this);
  private final Safepoints safepoints = new Safepoints(threads);
  private final Collector collector = new Collector(this);
  private final Callers callers = new Callers(this);
  private final HostRoots strongRoots = new HostRoots();
  private final HostRoots weakRoots = new HostRoots();
  private final Monitors monitors = new Monitors();
  private final Initialization initialization;
  private final InternTable interned;
  private final Loaders loaders;
  private final Modules modules;
  private final int[] globals;
  private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final long startMillis = System.currentTimeMillis();
  private final long startNanos = System.nanoTime();
  private final AtomicReference<@Nullable Consumer<GuestThread>> serviceStarter =
      new AtomicReference<>();
  private volatile boolean redefinable;
  private boolean closed;

  /** An isolate with an empty heap, in which the JDK has yet to boot. */
  public Isolate(
      Engine engine, IsolateOptions options, HostAccess access, @Nullable Observer observer) {
    this(engine, options, access, observer, Block::zeroed, null);
  }

  /**
   * An isolate that goes on where a frozen one stopped, but has no threads yet.
   *
   * @param source gives a block that starts with the frozen one's bytes
   */
  public Isolate(
      Engine engine,
      IsolateOptions options,
      HostAccess access,
      @Nullable Observer observer,
      Block.Source source,
      @Nullable FrozenState frozen) {
    this.engine = engine;
    this.options = options;
    this.initialization = new Initialization(frozen != null);
    this.block = reserve(source, Heap.blockSize(options.heap()), access.grants().all());
    if (frozen == null) {
      classes = new ClassTable(engine.image().table());
      heap = new Heap(options.heap(), block.memory(), classes);
      loaders = new Loaders(classes);
      modules = new Modules(loaders);
      interned = new InternTable(null);
      globals = new int[Global.values().length];
    } else {
      classes = new ClassTable(frozen.classes);
      if (options.swappable()) classes.copySnapshotClasses();
      heap = new Heap(options.heap(), block.memory(), classes, frozen.heap);
      loaders = new Loaders(frozen.loaders, classes, !options.swappable());
      modules = new Modules(frozen.modules, loaders);
      interned = new InternTable(frozen.interned);
      globals = frozen.globals.clone();
    }
    this.host = new Host(access, callers);
    this.meter = new Meter(this, options);
    this.log = new Log(options.logs());
    PauseLog.attach(log, heap);
    engine.add(this);
    this.observer = observer;
    if (observer != null) observer.created(this);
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

  /** Whether no other isolate has the class, its links or its code. */
  public boolean owns(VmClass type) {
    return engine.options().singleIsolate() || type.realm() == classes.realm();
  }

  public Memory memory() {
    return block.memory();
  }

  public ClassTable classes() {
    return classes;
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

  public @Nullable Observer observer() {
    return observer;
  }

  public Meter meter() {
    return meter;
  }

  public Threads threads() {
    return threads;
  }

  public Callers callers() {
    return callers;
  }

  public HostRoots strongRoots() {
    return strongRoots;
  }

  public HostRoots weakRoots() {
    return weakRoots;
  }

  public Safepoints safepoints() {
    return safepoints;
  }

  public Collector collector() {
    return collector;
  }

  public Monitors monitors() {
    return monitors;
  }

  Initialization initialization() {
    return initialization;
  }

  public InternTable interned() {
    return interned;
  }

  public Loaders loaders() {
    return loaders;
  }

  public Modules modules() {
    return modules;
  }

  public @Ref int global(Global which) {
    return globals[which.ordinal()];
  }

  public void setGlobal(Global which, @Ref int object) {
    globals[which.ordinal()] = object;
  }

  void updateGlobals(IntUnaryOperator update) {
    for (int i = 0; i < globals.length; i++) globals[i] = update.applyAsInt(globals[i]);
  }

  /**
   * State that natives keep for this isolate, made on first use. It holds no guest reference, is
   * not part of a snapshot, and is closed with the isolate if it is {@link AutoCloseable}.
   */
  public <T> T attachment(Class<T> type, Supplier<T> create) {
    Object state = attachments.get(type);
    return type.cast(state != null ? state : attachments.computeIfAbsent(type, _ -> create.get()));
  }

  /**
   * Leaves the start of the JDK's service threads to {@link #startServices}. It must not allocate.
   */
  public void deferServices(Consumer<GuestThread> starter) {
    serviceStarter.set(starter);
  }

  /** Called when the JDK's service threads have work, or the guest is about to look at them. */
  public void startServices(GuestThread current) {
    Consumer<GuestThread> starter = serviceStarter.getAndSet(null);
    if (starter != null) starter.accept(current);
  }

  public boolean hasStartedServices() {
    return serviceStarter.get() == null;
  }

  /**
   * Moves every live object to where it will stay. All other threads must be stopped, and the
   * isolate must end before they can go on: what they wait for is forgotten.
   */
  public FrozenState freeze() {
    monitors.deflateForGood(memory());
    HeapImage image = heap.freeze(collector);
    for (VmClass type : loaders.definedClasses()) type.setWeak(false);
    Loaders merged = new Loaders(loaders, classes, true);
    return new FrozenState(classes, image, merged, new Modules(modules, merged), interned, globals);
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
    if (observer != null) observer.ending(how, Carrier.runningGuestOf(this));
    if (how.isKill() && !hasEnded()) LastMoment.noteHindrances(this);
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
    if (callers.isInCallback()) Thread.startVirtualThread(this::release);
    else release();
  }

  private synchronized void release() {
    if (closed) return;
    closed = true;
    callers.retire();
    threads.awaitNone();
    try (block;
        host) {
      for (Object state : attachments.values())
        if (state instanceof AutoCloseable resource) resource.close();
    } catch (Exception e) {
      throw new IllegalStateException("Could not release the isolate's resources", e);
    } finally {
      engine.remove(this);
    }
  }
}
