package dev.belljar.internal.engine;

import dev.belljar.internal.calls.Bridge;
import dev.belljar.internal.files.Inputs;
import dev.belljar.internal.options.JdwpOptions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.HotList;
import dev.belljar.vm.debug.DebugAgent;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.MainThread;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.FuelOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.recording.Recorder;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.snapshot.BootImage;
import dev.belljar.vm.snapshot.Preloading;
import dev.belljar.vm.snapshot.Snapshot;
import dev.belljar.vm.snapshot.SnapshotException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where isolates come from: the booted JDK, or a snapshot with the class path that it is bound to.
 */
public final class Origin {
  private static final int MAX_PRELOADED = 2000;
  private static final long READY_POLL_MILLIS = 5;

  /** A new snapshot, with what it was made from and what it holds. */
  public record Derived(Origin origin, Inputs inputs, long classMetadata, long frozenBytes) {}

  private final Machinery machinery;
  private final DiskCache disk;
  private final @Nullable List<Path> classPath;

  /**
   * Null in a dedicated engine, which loads the image only once it knows that its isolate can use
   * it.
   */
  private final @Nullable Snapshot snapshot;

  private final AtomicBoolean hasServed = new AtomicBoolean();
  private volatile boolean closed;

  /** Null unless this origin was made for one debugged isolate of another. */
  private @Nullable Machinery parent;

  private Origin(
      Machinery machinery,
      DiskCache disk,
      @Nullable Snapshot snapshot,
      @Nullable List<Path> classPath) {
    this.machinery = machinery;
    this.disk = disk;
    this.snapshot = snapshot;
    this.classPath = classPath;
    if (snapshot != null) machinery.snapshots.add(snapshot);
    closeLatecomers();
  }

  /** Makes an engine. */
  public static Origin boot(EngineOptions options, DiskCache disk, Bridge.Failures failures) {
    Machinery machinery = new Machinery(options, failures);
    if (options.singleIsolate()) return new Origin(machinery, disk, null, null);
    BootImage stored = disk.bootImage(options.metered());
    return new Origin(
        machinery,
        disk,
        Snapshot.load(
            machinery.engine, stored != null ? stored : BootImage.create(options.metered())),
        null);
  }

  /** Null for the booted JDK, which takes any. */
  public @Nullable List<Path> classPath() {
    return classPath;
  }

  public boolean isDedicated() {
    return machinery.options.singleIsolate();
  }

  public EngineOptions options() {
    return machinery.options;
  }

  /** Returns at once. */
  public Guest start(Setup setup, Program given) {
    Program program = setup.words().complete(given);
    HotList hot = isDedicated() ? disk.hotListOf(program.what(), setup.classPath()) : null;
    return launch(
        setup,
        program,
        false,
        thread -> {
          if (hot != null) thread.isolate().attachment(HotList.class, () -> hot);
          MainThread.run(thread, program);
        });
  }

  /**
   * Returns when the isolate can be called.
   *
   * @throws EndedException if it ends before that
   */
  public Guest open(Setup setup) {
    Program program = setup.words().complete(Program.NONE);
    CountDownLatch ready = new CountDownLatch(1);
    Guest guest =
        launch(
            setup,
            program,
            true,
            thread -> {
              if (MainThread.open(thread, program)) ready.countDown();
            });
    Callers.of(guest.isolate()).limitBetweenCalls(setup.calls().allowance().cpu());
    Captures held = guest.captures();
    Callers.of(guest.isolate())
        .setHeldOutput(() -> held.stdout().length() + held.stderr().length());
    awaitReady(guest.isolate(), ready);
    return guest;
  }

  private static void awaitReady(Isolate isolate, CountDownLatch ready) {
    try {
      while (!ready.await(READY_POLL_MILLIS, TimeUnit.MILLISECONDS) && !isolate.hasEnded()) {
        // An isolate that ends while it starts does not count down.
      }
    } catch (InterruptedException e) {
      isolate.kill(Callers.INTERRUPTED);
      Thread.currentThread().interrupt();
    }
    Ending ending = isolate.ending();
    if (ending == null) return;
    isolate.close();
    throw new EndedException(ending);
  }

  private Guest launch(Setup setup, Program program, boolean isCalled, Consumer<GuestThread> main) {
    checkOpen();
    if (needsMeteredOrigin(setup))
      return machinery.meteredOrigin(disk).launch(setup, program, isCalled, main);
    setup.words().checkAgainst(machinery.options);
    JdwpOptions jdwp = setup.words().jdwp();
    if (jdwp != null && !isDedicated()) return launchApart(setup, program, isCalled, main);
    // An agent would never see the classes that the snapshot has loaded.
    if (classPath != null && setup.words().hasAgents()) throw unsupported();
    Belongings belongings = new Belongings();
    if (parent != null) belongings.add(this::leaveParent);
    Guest guest;
    try {
      setup.words().announce(setup.streams(), belongings::add);
      IsolateOptions options = setup.options().build();
      ClassPathWatcher watcher =
          setup.watch() == null
              ? null
              : new ClassPathWatcher(
                  setup.classPath(),
                  modulePathOf(setup, options),
                  sourceFileOf(setup, program),
                  setup.watch());
      if (watcher != null) belongings.add(watcher::close);
      InetSocketAddress debugAddress = null;
      if (jdwp != null) {
        DebugAgent.Options debugger = jdwp.open(setup.streams());
        belongings.add(debugger.port());
        debugAddress = debugger.port().address();
        main = DebugAgent.before(main, debugger);
      }
      Recorder recorder = setup.recorded() ? new Recorder() : null;
      Isolate isolate =
          restoreOrBoot(
              options, Launcher.withCodeReadable(setup.access(), options, program), recorder, main);
      guest =
          new Guest(
              isolate,
              setup.streams().captures(),
              recorder,
              isCalled ? bridgeTo(isolate, setup) : null,
              debugAddress);
      belongings.giveTo(isolate);
      if (watcher != null) watcher.start(isolate, guest.allowance());
    } catch (RuntimeException | Error e) {
      belongings.close();
      throw e;
    }
    closeLatecomers();
    return guest;
  }

  /** Breakpoints and guards are part of the code, so a debugged isolate gets its own engine. */
  private Guest launchApart(
      Setup setup, Program program, boolean isCalled, Consumer<GuestThread> main) {
    if (classPath != null) throw cannotDebugSnapshot();
    EngineOptions shared = machinery.options;
    Origin own =
        boot(
            new EngineOptions(shared.mode(), shared.printCompilation(), true),
            disk,
            machinery.failures);
    own.parent = machinery;
    machinery.debugged.add(own);
    Guest guest = own.launch(setup, program, isCalled, main);
    closeLatecomers();
    return guest;
  }

  private void leaveParent() {
    if (parent != null) parent.debugged.remove(this);
    machinery.snapshots.forEach(Snapshot::close);
  }

  private static IllegalArgumentException cannotDebugSnapshot() {
    return new IllegalArgumentException(
        "A snapshot and its copies cannot be debugged: start the isolate from the engine");
  }

  private static List<Path> modulePathOf(Setup setup, IsolateOptions options) {
    String entries = options.properties().get("jdk.module.path");
    return entries == null
        ? List.of()
        : Arrays.stream(entries.split(":"))
            .map(setup.access().workingDirectory()::resolve)
            .toList();
  }

  private static @Nullable Path sourceFileOf(Setup setup, Program program) {
    if (program.mode() != Program.Mode.SOURCE) return null;
    return setup.access().workingDirectory().resolve(program.arguments().getFirst());
  }

  /**
   * A snapshot stays on the engine that made it, so its copies count fuel if and only if it did.
   */
  private boolean needsMeteredOrigin(Setup setup) {
    if (machinery.options.metered()) {
      if (!setup.countsFuel()) setup.options().fuel(FuelOptions.COUNTING);
      return false;
    }
    if (setup.countsFuel() && classPath != null)
      throw new IllegalArgumentException(
          "The copies of a snapshot can count fuel only if its own settings did");
    return setup.countsFuel();
  }

  private Isolate restoreOrBoot(
      IsolateOptions options,
      HostAccess access,
      @Nullable IsolateListener listener,
      Consumer<GuestThread> main) {
    Snapshot from = isDedicated() ? loadFor(options) : snapshot;
    if (from != null && from.supports(options)) return from.launch(options, access, listener, main);
    if (classPath != null) throw unsupported();
    return Launcher.boot(machinery.bootingEngine(), options, access, listener, main);
  }

  /** Making an image that cannot be kept would take longer than a plain boot. */
  private @Nullable Snapshot loadFor(IsolateOptions options) {
    if (hasServed.getAndSet(true))
      throw new IllegalStateException("A dedicated engine has only one isolate");
    BootImage image = disk.bootImage(machinery.options.metered());
    // A plain boot would give another count.
    if (image == null && machinery.options.metered()) image = BootImage.create(true);
    if (image == null || !image.supports(options)) return null;
    Snapshot loaded = Snapshot.load(machinery.engine, image);
    machinery.snapshots.add(loaded);
    return loaded;
  }

  private Bridge bridgeTo(Isolate isolate, Setup setup) {
    return Bridge.attach(isolate, machinery.copiers, setup.calls(), machinery.failures);
  }

  /** Takes the whole class path if no roots are named. */
  public Derived preload(Setup setup, List<String> roots) {
    return derive(
        setup,
        thread -> {
          if (roots.isEmpty()) Preloading.classPath(thread);
          else Preloading.reachableFrom(thread, roots, MAX_PRELOADED);
        });
  }

  /** Throws what the preparation throws. */
  public Derived prepare(Setup setup, Consumer<Guest> preparation) {
    CompletableFuture<Void> prepared = new CompletableFuture<>();
    try {
      return derive(
          setup,
          thread -> {
            Isolate isolate = thread.isolate();
            Guest guest =
                new Guest(
                    isolate, setup.streams().captures(), null, bridgeTo(isolate, setup), null);
            Callers.of(isolate)
                .callOut(thread, () -> attempt(() -> preparation.accept(guest), prepared));
            if (prepared.isCompletedExceptionally()) isolate.kill("the preparation failed");
          });
    } catch (EndedException ended) {
      if (!prepared.isCompletedExceptionally()) throw ended;
      if (prepared.exceptionNow() instanceof Error error) throw error;
      throw (RuntimeException) prepared.exceptionNow();
    }
  }

  private static boolean attempt(Runnable action, CompletableFuture<Void> report) {
    try {
      action.run();
      return true;
    } catch (RuntimeException | Error failure) {
      return report.completeExceptionally(failure);
    }
  }

  /** Logs, reports and swaps are for the snapshot's copies, and do not apply here. */
  private Derived derive(Setup setup, Consumer<GuestThread> preparation) {
    checkOpen();
    if (snapshot == null) throw new IllegalStateException("A dedicated engine makes no snapshots");
    if (setup.words().jdwp() != null) throw cannotDebugSnapshot();
    if (needsMeteredOrigin(setup)) return machinery.meteredOrigin(disk).derive(setup, preparation);
    IsolateOptions options = setup.options().swappable(false).build();
    if (!snapshot.supports(options) || setup.words().hasAgents()) throw unsupported();
    Inputs inputs = new Inputs(setup.classPath());
    AtomicLong classMetadata = new AtomicLong();
    try {
      Snapshot derived =
          snapshot.derive(
              options,
              setup.access(),
              preparation.andThen(
                  thread -> {
                    Loaders loaders = thread.isolate().loaders();
                    inputs.addClasses(
                        loaders.definedClasses().stream()
                            .filter(type -> !type.isHidden() && !type.isOfImage())
                            .map(VmClass::name)
                            .toList());
                    classMetadata.set(loaders.metaspaceUsed());
                  }));
      return new Derived(
          new Origin(machinery, disk, derived, setup.classPath()),
          inputs,
          classMetadata.get(),
          derived.frozenBytes());
    } catch (SnapshotException e) {
      Ending ending = e.ending();
      throw ending != null
          ? new EndedException(ending)
          : new IllegalStateException(e.getMessage(), e);
    }
  }

  private static IllegalArgumentException unsupported() {
    return new IllegalArgumentException(
        "These settings cannot be used with a snapshot: they change something that the JDK fixes while it boots, or that the snapshot was made with");
  }

  private void checkOpen() {
    if (machinery.isClosed()) throw new IllegalStateException("The engine is closed");
    if (closed) throw new IllegalStateException("The snapshot is closed");
  }

  /** An engine that was closed while an isolate or a snapshot was being made may have missed it. */
  private void closeLatecomers() {
    if (machinery.isClosed()) machinery.close();
  }

  public void close() {
    closed = true;
    if (snapshot != null && machinery.snapshots.remove(snapshot)) snapshot.close();
  }

  public void closeEngine() {
    machinery.close();
  }
}
