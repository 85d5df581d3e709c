package dev.belljar.vm.snapshot;

import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.guest.DormantClasses;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.MainThread;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.memory.Block;
import dev.belljar.vm.memory.Extent;
import dev.belljar.vm.memory.FrozenBlock;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.registry.FrozenState;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A frozen isolate, from which any number of others start. Immutable and thread-safe. */
public final class Snapshot implements AutoCloseable {
  /** A heap must have this much room beside the frozen objects, which are never collected. */
  private static final long LEAST_ROOM = 2 << 20;

  /** Later than any time that the JDK has seen while it booted. */
  private static final long BOOTED_CLOCK = TimeUnit.MINUTES.toNanos(1);

  private final Engine engine;
  private final BootImage image;
  private final FrozenState state;
  private final Anchors anchors;
  private final Block.Source blocks;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** The options that it was derived with; null for a boot snapshot. */
  private final @Nullable IsolateOptions origin;

  /** Where the virtual clock of a deterministic copy starts, so that it never runs backwards. */
  private final long clock;

  private Snapshot(
      Engine engine,
      BootImage image,
      Frozen frozen,
      @Nullable IsolateOptions origin,
      @Nullable FrozenBlock parent,
      long clock) {
    this.clock = clock;
    this.engine = engine;
    this.image = image;
    this.state = frozen.state();
    this.anchors = frozen.anchors();
    this.origin = origin;
    if (engine.options().singleIsolate()) {
      blocks = size -> Extent.fill(frozen.extents(), size);
      return;
    }
    FrozenBlock file;
    try {
      file = new FrozenBlock(frozen.extents(), state.heap().end(), parent);
    } catch (PosixException e) {
      state.release();
      throw new SnapshotException("There is no room for a snapshot: " + e.reason(), null);
    }
    blocks = file;
    if (origin == null) engine.setCommonMemory(file.pristine());
  }

  /** Boots the JDK. See {@link #load}. */
  public static Snapshot boot(Engine engine) {
    return load(engine, BootImage.create(engine.options().metered()));
  }

  /**
   * Gives an engine that has run nothing yet its boot snapshot. Shared code takes constants from
   * it, so from then on every isolate of the engine must descend from it.
   */
  public static Snapshot load(Engine engine, BootImage image) {
    return new Snapshot(engine, image, image.loadInto(engine), null, null, BOOTED_CLOCK);
  }

  /**
   * Whether an isolate that is restored with these options behaves like one that boots with them.
   * If not, boot one in another engine. A derived snapshot also fixes the start of the class path,
   * the module options, the assertion switches, the number of processors and {@code
   * --enable-preview}.
   */
  public boolean supports(IsolateOptions options) {
    if (!image.supports(options) || !fits(state.heap().frozenBytes(), options)) return false;
    return origin == null
        || (origin.assertions().equals(options.assertions())
            && origin.enablePreview() == options.enablePreview()
            && origin.processors() == options.processors()
            && extendsClassPath(origin, options)
            && codeSettings(origin).equals(codeSettings(options)));
  }

  private static boolean extendsClassPath(IsolateOptions origin, IsolateOptions options) {
    String fixed = origin.properties().getOrDefault(ClassPath.PROPERTY, "");
    String wanted = options.properties().getOrDefault(ClassPath.PROPERTY, "");
    return fixed.isEmpty() || wanted.equals(fixed) || wanted.startsWith(fixed + File.pathSeparator);
  }

  public long frozenBytes() {
    return state.heap().frozenBytes();
  }

  static boolean fits(long frozenBytes, IsolateOptions options) {
    return Heap.maxSize(options.heap()) >= frozenBytes + LEAST_ROOM;
  }

  /**
   * The properties on which the links of application classes depend, or that they may have read.
   */
  private static Map<String, String> codeSettings(IsolateOptions options) {
    Map<String, String> settings = new HashMap<>();

    for (Map.Entry<String, String> property : options.properties().entrySet()) {
      String name = property.getKey();
      if (DormantClasses.readAgain(name)
          || Restoration.startsWithAny(name, Restoration.MODULE_EDGES))
        settings.put(name, property.getValue());
    }
    return settings;
  }

  /**
   * Returns at once. The action runs on the new isolate's main thread, and ends the isolate.
   *
   * @throws IllegalArgumentException unless the snapshot {@link #supports} the options
   */
  public Isolate restore(IsolateOptions options, HostAccess access, Consumer<GuestThread> main) {
    return launch(options, Launcher.withCodeReadable(access, options, null), null, main);
  }

  /** Returns at once. The caller awaits the isolate's end, and closes it. */
  public Isolate start(IsolateOptions options, HostAccess access, Program program) {
    return launch(
        options,
        Launcher.withCodeReadable(access, options, program),
        null,
        thread -> MainThread.run(thread, program));
  }

  /** As {@link #restore}, with an access that covers the guest's code already. */
  public Isolate launch(
      IsolateOptions options,
      HostAccess access,
      @Nullable IsolateListener listener,
      Consumer<GuestThread> main) {
    if (!fits(state.heap().frozenBytes(), options))
      throw new IllegalArgumentException(
          "The heap is limited to "
              + Heap.maxSize(options.heap())
              + " bytes, but the snapshot needs "
              + (state.heap().frozenBytes() + LEAST_ROOM));
    if (!supports(options))
      throw new IllegalArgumentException(
          "These options change what the snapshot has fixed already: "
              + options.properties()
              + " "
              + options.assertions());
    Isolate isolate;
    state.retain();
    try {
      isolate = new Isolate(engine, options, access, listener, blocks, state);
    } finally {
      state.release();
    }
    Launcher.startMainThread(
        isolate,
        thread -> {
          if (!Restoration.run(thread, anchors)) {
            isolate.end(new Ending.Exited(MainThread.FAILURE));
            return;
          }
          thread.beginCounting(clock);
          main.accept(thread);
        });
    return isolate;
  }

  /**
   * Restores an isolate, lets the preparation run on its main thread, and freezes the result. Its
   * descendants start with the classes that are loaded by then; see {@link Preloading}.
   *
   * @throws SnapshotException if the preparation throws, ends the isolate, or leaves threads alive
   *     or files open
   */
  public Snapshot derive(
      IsolateOptions options, HostAccess access, Consumer<GuestThread> preparation) {
    AtomicLong lastTime = new AtomicLong(clock);
    Frozen frozen =
        Freezer.run(
            main -> restore(options, access, main),
            anchors.services(),
            preparation.andThen(
                thread -> {
                  if (thread.isScheduled()) lastTime.set(thread.nanoTime());
                }));
    return new Snapshot(
        engine,
        image,
        frozen,
        options,
        blocks instanceof FrozenBlock own ? own : null,
        lastTime.get());
  }

  /** Isolates and snapshots that were made from this one go on working. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) return;
    if (blocks instanceof FrozenBlock file) file.close();
    state.release();
  }
}
