package dev.belljar.vm.snapshot;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.jdk.lang.SystemPropsNatives;
import dev.belljar.vm.memory.Extent;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.registry.FrozenState;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Brings an isolate to rest, and freezes it. That is the end of the isolate. */
final class Freezer {
  private static final int STANDARD_STREAMS = 3;

  /** Each round frees what the cleaners of the last one let go. */
  private static final int COLLECTIONS = 3;

  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);

  /**
   * How long to wait for threads that have been told to stop, such as those of a pool that was
   * closed.
   */
  private static final long PATIENCE_WITH_GUESTS = TimeUnit.MILLISECONDS.toNanos(500);

  private static final long PAUSE = TimeUnit.MICROSECONDS.toNanos(100);

  private final GuestThread thread;
  private final Isolate isolate;

  /** The service threads of the snapshot that the isolate came from. */
  private final @Ref int[] inherited;

  private Freezer(GuestThread thread, @Ref int[] inherited) {
    this.thread = thread;
    this.isolate = thread.isolate();
    this.inherited = inherited;
  }

  /**
   * Runs a preparation on a new isolate's main thread, and waits until the result is frozen.
   *
   * @param starter starts the isolate with the given main action
   */
  static Frozen run(
      Function<Consumer<GuestThread>, Isolate> starter,
      @Ref int[] services,
      Consumer<GuestThread> preparation) {
    CompletableFuture<Frozen> result = new CompletableFuture<>();
    Ending ending;
    try (Isolate isolate =
        starter.apply(
            thread -> new Freezer(thread, services).prepareAndFreeze(preparation, result))) {
      ending = isolate.awaitEnd();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      ending = new Ending.Killed("the host's thread was interrupted");
    }
    if (!result.isDone())
      throw new SnapshotException("The isolate ended before it could be frozen: " + ending, ending);
    try {
      return result.join();
    } catch (CompletionException e) {
      throw (SnapshotException) Objects.requireNonNull(e.getCause());
    }
  }

  private void prepareAndFreeze(
      Consumer<GuestThread> preparation, CompletableFuture<Frozen> result) {
    try {
      try (var _ = thread.scope()) {
        isolate.registry().lease().shareAll();
        preparation.accept(thread);
        release();
      }
      freeze(result);
    } catch (GuestException e) {
      Thrown thrown = Throwables.copy(thread, thread.handle(thread.takeException()), true);
      String message =
          "The preparation of a snapshot threw "
              + thrown.type()
              + (thrown.message() == null ? "" : ": " + thrown.message());
      result.completeExceptionally(new SnapshotException(message, new Ending.Threw(thrown)));
    } catch (SnapshotException e) {
      result.completeExceptionally(e);
    }
    isolate.end(new Ending.Exited(0));
  }

  /** Lets go of what belongs to this isolate alone. */
  private void release() {
    for (String name : List.of("out", "err")) {
      Handle stream = JdkStatics.object(thread, "java/lang/System", name);
      if (!stream.isNull()) stream.call("flush", "()V");
    }
    Handle input = JdkStatics.object(thread, "java/lang/System", "initialIn");
    input.put("pos", 0);
    input.put("count", 0);
    input.put("markpos", -1);
    thread.handle(thread.threadObject).put("interrupted", false);
    ClassPath.close(ClassPath.applicationLoader(thread));
    ClassPath.closeCachedJars(thread);
    ClassPath.install(thread, isolate.options().properties().getOrDefault(ClassPath.PROPERTY, ""));
    JdkStatics.clear(thread, "java/nio/Bits", "MEMORY_LIMIT_SET");
  }

  private void freeze(CompletableFuture<Frozen> result) {
    try (var _ = thread.scope();
        var _ = IdleDaemons.dismissForkJoinWorkers(thread)) {
      for (int round = 0; round < COLLECTIONS; round++) {
        isolate.collector().collectFull(thread);
        stopOthersAtRest().close();
      }
    }
    checkNoFilesAreOpen();
    if (!thread.overlays.isEmpty())
      throw refusal("an agent has redefined classes in it. Let each copy start the agent");
    try (var _ = stopOthersAtRest()) {
      Seeds.forget(thread);
      List<Handle> services = serviceObjects();
      for (Handle service : services) {
        Services.rewind(thread, service);
        IdleDaemons.rewind(thread, service);
      }
      FrozenState state = freezeHeap();
      Anchors anchors =
          new Anchors(
              thread.threadObject,
              services.stream().mapToInt(Handle::ref).distinct().toArray(),
              Seeds.find(thread),
              Seeds.findSecure(thread),
              RandomDevices.find(isolate.host()),
              SystemPropsNatives.ofIsolate(thread));
      long[] ranges = state.heap().ranges(thread.classes.idLimit());
      result.complete(new Frozen(state, Extent.copy(thread.memory, ranges), anchors));
      // Before the others go on, since their monitors are gone.
      isolate.end(new Ending.Exited(0));
    }
  }

  private FrozenState freezeHeap() {
    try {
      return isolate.freeze();
    } catch (IllegalStateException tooMuchRawMemory) {
      throw refusal(String.valueOf(tooMuchRawMemory.getMessage()));
    }
  }

  private List<Handle> serviceObjects() {
    List<Handle> objects = new ArrayList<>();
    // If the inherited ones have started, those that still run are found below.
    if (!isolate.threads().hasStartedServices())
      for (int object : inherited) objects.add(thread.handle(object));
    for (GuestThread other : isolate.threads().all())
      if (other != thread) objects.add(thread.handle(other.threadObject));
    return objects;
  }

  /** Returns once all other threads are idle services or daemons, and stopped. */
  private Region stopOthersAtRest() {
    long start = System.nanoTime();
    while (true) {
      Region stopped = isolate.safepoints().stopOthers(thread);
      boolean atRest = false;
      try (var _ = thread.scope()) {
        atRest = areOthersAtRest(System.nanoTime() - start);
        if (atRest) return stopped;
      } finally {
        if (!atRest) stopped.close();
      }
      thread.sleep(PAUSE);
    }
  }

  private boolean areOthersAtRest(long waited) {
    for (GuestThread other : isolate.threads().all()) {
      if (other == thread) continue;
      Handle object = thread.handle(other.threadObject);
      if (object.isNull()) return false;
      boolean service = Services.isService(thread, object);
      if (service ? Services.isIdle(thread, other) : IdleDaemons.includes(thread, other)) continue;
      if (waited < (service ? PATIENCE : PATIENCE_WITH_GUESTS)) return false;
      throw refusal(
          "its thread \""
              + object.getString("name")
              + "\" is still "
              + (service ? "busy" : "alive")
              + ". Let the threads of a preparation end, unless they are daemons that wait for a queue");
    }
    return true;
  }

  private void checkNoFilesAreOpen() {
    Map<Integer, Descriptor> open = isolate.host().descriptors().open();
    open.values().removeIf(OpenFile::isRandomDevice);
    long files = open.keySet().stream().filter(number -> number >= STANDARD_STREAMS).count();
    if (files > 0)
      throw refusal(
          "it has "
              + files
              + (files == 1 ? " file or socket" : " files or sockets")
              + " open. Close those that a preparation opens");
    if (open.size() < STANDARD_STREAMS) throw refusal("it has closed a standard stream");
  }

  private static SnapshotException refusal(String reason) {
    return new SnapshotException("The isolate cannot be frozen: " + reason, null);
  }
}
