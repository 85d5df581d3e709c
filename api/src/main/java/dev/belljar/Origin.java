package dev.belljar;

import dev.belljar.internal.calls.Bridge;
import dev.belljar.internal.calls.Copiers;
import dev.belljar.internal.engine.Captures;
import dev.belljar.internal.engine.Footprints;
import dev.belljar.internal.files.Inputs;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Callers;
import dev.belljar.vm.runtime.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Meter;
import dev.belljar.vm.snapshot.Preloading;
import dev.belljar.vm.snapshot.Snapshot;
import dev.belljar.vm.snapshot.SnapshotException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where isolates come from: a snapshot of the VM's, with the class path that it is bound to. */
final class Origin {
  private static final int MAX_PRELOADED = 2000;

  /** What an engine and its snapshots have in common. */
  private static final class Shared {
    final Engine engine = newEngine();
    final Copiers copiers = new Copiers();

    volatile boolean closed;
    private volatile @Nullable Engine booting;

    /** For settings that the JDK reads while it boots, and that therefore no snapshot can have. */
    synchronized Engine bootingEngine() {
      Engine known = booting;
      if (known == null) booting = known = newEngine();
      return known;
    }

    void closeEngines() {
      engine.close();
      Engine other = booting;
      if (other != null) other.close();
    }

    private static Engine newEngine() {
      return Engines.create(EngineOptions.of(ExecutionMode.MIXED));
    }
  }

  private final Shared shared;
  private final Snapshot snapshot;
  private final @Nullable List<Path> classPath;
  private volatile boolean closed;

  private Origin(Shared shared, Snapshot snapshot, @Nullable List<Path> classPath) {
    this.shared = shared;
    this.snapshot = snapshot;
    this.classPath = classPath;
  }

  static Origin boot() {
    Shared shared = new Shared();
    return new Origin(shared, Snapshot.load(shared.engine, BootImages.find()), null);
  }

  Isolate start(Program program, Settings given) {
    Settings settings = bound(given, program.complete(given.classPath()));
    IsolateOptions options = forProgram(settings).build();
    Captures capture = new Captures();

    HostAccess access = settings.access(capture.stdout(), capture.stderr());
    // To java, an empty class path means the working directory, which the guest must not read.
    if (settings.classPath().isEmpty())
      throw new IllegalArgumentException(
          "The settings need a class path, in which to find " + program);
    var isolate =
        whileOpen(
            () ->
                restores(options)
                    ? snapshot.start(options, access, program.launch())
                    : Launcher.start(shared.bootingEngine(), options, access, program.launch()));
    return new Isolate(isolate, settings.limits(), capture, null);
  }

  Isolate open(Settings given) {
    Settings settings = bound(given, given.classPath());
    Limits limits = settings.limits();
    IsolateOptions options =
        settings.options().maxCpu(limits.totalCpu()).maxTime(limits.totalTime()).build();
    Captures capture = new Captures();
    HostAccess access = settings.access(capture.stdout(), capture.stderr());
    // The main thread ends, so an idle isolate holds no thread of the host's.
    CountDownLatch ready = new CountDownLatch(1);
    Consumer<GuestThread> main =
        thread -> {
          ThreadLife.detach(thread);
          if (options.swappable()) Swaps.allow(thread.isolate());
          ready.countDown();
        };
    var isolate =
        whileOpen(
            () ->
                restores(options)
                    ? snapshot.restore(options, access, main)
                    : Launcher.boot(
                        shared.bootingEngine(),
                        options,
                        Launcher.withCodeReadable(access, options, null),
                        main));
    isolate.callers().limitBetweenCalls(Meter.nanos(limits.cpu()));
    awaitReady(isolate, ready);
    return new Isolate(isolate, settings.limits(), capture, bridgeTo(isolate, limits));
  }

  private static void awaitReady(dev.belljar.vm.runtime.Isolate isolate, CountDownLatch ready) {
    try {
      while (!ready.await(5, TimeUnit.MILLISECONDS) && !isolate.hasEnded()) {
        // An isolate that ends while it starts does not count down.
      }
    } catch (InterruptedException e) {
      isolate.kill(Callers.INTERRUPTED);
      Thread.currentThread().interrupt();
    }
    Ending ending = isolate.ending();
    if (ending == null) return;
    isolate.close();
    throw new IsolateEndedException(ending);
  }

  dev.belljar.Snapshot preload(Settings settings, List<String> roots) {
    return derive(
        settings,
        new Captures(),
        thread -> {
          if (roots.isEmpty()) Preloading.classPath(thread);
          else Preloading.reachableFrom(thread, roots, MAX_PRELOADED);
        });
  }

  dev.belljar.Snapshot prepare(Settings settings, Consumer<Isolate> preparation) {
    Captures capture = new Captures();
    CompletableFuture<Void> prepared = new CompletableFuture<>();
    Consumer<GuestThread> onMainThread =
        thread -> {
          var isolate = thread.isolate();
          Isolate view =
              new Isolate(
                  isolate, settings.limits(), capture, bridgeTo(isolate, settings.limits()));
          isolate
              .callers()
              .callOut(thread, () -> attempt(() -> preparation.accept(view), prepared));
          if (prepared.isCompletedExceptionally()) isolate.kill("the preparation failed");
        };
    try {
      return derive(settings, capture, onMainThread);
    } catch (IsolateEndedException ended) {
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

  private dev.belljar.Snapshot derive(
      Settings given, Captures capture, Consumer<GuestThread> preparation) {
    Settings settings = bound(given, given.classPath());
    IsolateOptions options = forProgram(settings).swappable(false).build();
    if (!snapshot.supports(options)) throw unsupported();
    Inputs inputs = new Inputs(settings.classPath());
    AtomicReference<Footprint> footprint = new AtomicReference<>();
    Consumer<GuestThread> stamped =
        preparation.andThen(
            thread -> {
              var isolate = thread.isolate();
              inputs.addClasses(
                  isolate.loaders().definedClasses().stream()
                      .filter(type -> !type.isHidden() && !type.realm().isEngineWide())
                      .map(VmClass::name)
                      .toList());
              footprint.set(
                  new Footprint(
                      Footprints.inHostHeap(isolate.loaders().metaspaceUsed(), 0),
                      isolate.heap().used()));
            });
    try {
      Snapshot derived =
          whileOpen(
              () ->
                  snapshot.derive(
                      options, settings.access(capture.stdout(), capture.stderr()), stamped));
      return new dev.belljar.Snapshot(
          new Origin(shared, derived, settings.classPath()),
          inputs,
          Objects.requireNonNull(footprint.get()));
    } catch (SnapshotException e) {
      Ending ending = e.ending();
      if (ending != null) throw new IsolateEndedException(ending);
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  private Bridge bridgeTo(dev.belljar.vm.runtime.Isolate isolate, Limits limits) {
    return Bridge.attach(isolate, shared.copiers, limits.perCall(), Isolate.FAILURES);
  }

  private static IsolateOptions.Builder forProgram(Settings settings) {
    Limits limits = settings.limits();
    return settings
        .options()
        .maxCpu(least(limits.cpu(), limits.totalCpu()))
        .maxTime(least(limits.time(), limits.totalTime()));
  }

  private static Duration least(Duration a, Duration b) {
    return a.compareTo(b) < 0 ? a : b;
  }

  /** The settings with the class path that isolates from here get. */
  private Settings bound(Settings settings, List<Path> wanted) {
    if (classPath != null && !classPath.containsAll(wanted))
      throw new IllegalArgumentException(
          "The snapshot has the class path " + classPath + ", not " + wanted);
    List<Path> actual = classPath == null ? wanted : classPath;
    return actual.equals(settings.classPath())
        ? settings
        : settings.toBuilder().classPath(actual).build();
  }

  private boolean restores(IsolateOptions options) {
    if (snapshot.supports(options)) return true;
    if (classPath == null) return false;
    throw unsupported();
  }

  private static IllegalArgumentException unsupported() {
    return new IllegalArgumentException(
        "These settings cannot be used with a snapshot: they change something that the JDK fixes while it boots, or that the snapshot was made with");
  }

  /** An engine that closes meanwhile may miss what is being made, which is then closed here. */
  private <T> T whileOpen(Supplier<T> action) {
    if (shared.closed) throw new IllegalStateException("The engine is closed");
    if (closed) throw new IllegalStateException("The snapshot is closed");
    T made = action.get();
    if (shared.closed) shared.closeEngines();
    return made;
  }

  void close() {
    closed = true;
    snapshot.close();
  }

  void closeEngine() {

    shared.closed = true;

    shared.closeEngines();
    snapshot.close();
  }
}
