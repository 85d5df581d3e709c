package dev.belljar.vm.launch;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.swap.Batch;
import dev.belljar.vm.swap.HotSwap;
import dev.belljar.vm.swap.Instrumenting;
import dev.belljar.vm.swap.SwapResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Brings new class files from a thread of the host's into a swappable isolate. */
public final class Swaps {
  private static final long STARTING_PAUSE_NANOS = 2_000_000;

  private static final String JAR_CACHE = "sun/net/www/protocol/jar/JarFileFactory";

  private volatile boolean started;

  private Swaps() {}

  /** The JDK has booted, so guest code may run on other threads. */
  public static void allow(Isolate isolate) {
    var _ = CodeSources.of(isolate);
    isolate.attachment(Swaps.class, Swaps::new).started = true;
  }

  /**
   * @param jarsChanged whether the class loaders should open their jars again
   * @param allowance limits the guest's code that runs: loaders, transformers and initialisers
   * @throws IsolateEndedError if the isolate ends, or has ended
   */
  public static SwapResult request(
      Isolate isolate, List<Batch> batches, boolean jarsChanged, Callers.Allowance allowance) {
    return run(
        isolate,
        allowance,
        thread -> {
          if (jarsChanged) reopenJars(thread, batches);
          return HotSwap.apply(thread, batches);
        });
  }

  /** As {@link #request}, with what the source file that the guest runs compiles to now. */
  public static SwapResult recompile(Isolate isolate, Callers.Allowance allowance) {
    return run(isolate, allowance, SourceProgram::swap);
  }

  private static SwapResult run(
      Isolate isolate, Callers.Allowance allowance, Function<GuestThread, SwapResult> swap) {
    if (!isolate.options().swappable())
      return new SwapResult.Refused("the isolate was not made swappable");
    while (!isolate.attachment(Swaps.class, Swaps::new).started && !isolate.hasEnded())
      LockSupport.parkNanos(STARTING_PAUSE_NANOS);
    return Callers.of(isolate)
        .call(
            allowance,
            new Callers.Habit(),
            thread -> {
              try {
                return asGuest(thread, swap);
              } catch (IsolateEndedError ended) {
                throw ended;
              } catch (RuntimeException | Error fault) {
                isolate.crash(fault);
                throw new IsolateEndedError();
              }
            });
  }

  /**
   * For a debugger. The classes of the JDK's own loaders can change only in their method bodies.
   */
  public static SwapResult redefine(GuestThread thread, Map<VmClass, byte[]> classFiles) {
    Map<Integer, Batch> batches = new HashMap<>();
    classFiles.forEach(
        (type, bytes) ->
            batches
                .computeIfAbsent(type.loaderId(), id -> new Batch(new HashMap<>(), Set.of(id)))
                .classFiles()
                .put(type.name(), bytes));
    return asGuest(
        thread,
        _ -> {
          if (classFiles.keySet().stream()
              .allMatch(type -> type.loaderId() >= Origin.APP_LOADER && !type.isOfImage()))
            return HotSwap.apply(thread, List.copyOf(batches.values()));
          Instrumenting.redefine(thread, new HashMap<>(classFiles));
          return new SwapResult.Applied(List.of(), List.of(), List.of());
        });
  }

  private static SwapResult asGuest(GuestThread thread, Function<GuestThread, SwapResult> swap) {
    boolean attaches = thread.threadObject == 0;
    if (attaches) ThreadLife.attach(thread, "hot-swap", Global.MAIN_THREAD_GROUP);
    try {
      Handle loader =
          thread.handle(
              (int)
                  Calls.jdkStatic(
                      thread,
                      "jdk/internal/loader/ClassLoaders",
                      "appClassLoader",
                      "()Ljava/lang/ClassLoader;"));
      thread.isolate().loaders().of(loader);
      if (attaches) thread.handle(thread.threadObject).put("contextClassLoader", loader);
      return swap.apply(thread);
    } catch (GuestException e) {
      Thrown thrown = Throwables.copy(thread, thread.handle(thread.takeException()), false);
      return new SwapResult.Refused("the guest threw " + thrown.type() + ": " + thrown.message());
    } finally {
      if (attaches && !thread.isolate().hasEnded()) {
        ThreadLife.detach(thread);
        thread.threadObject = 0;
      }
    }
  }

  /** An open jar keeps its directory, which no longer fits a file that has been overwritten. */
  private static void reopenJars(GuestThread thread, List<Batch> batches) {
    Set<Integer> ids = new HashSet<>(Set.of(Origin.APP_LOADER));
    for (Batch batch : batches) if (batch.loaderIds() != null) ids.addAll(batch.loaderIds());
    for (Loader each : thread.isolate().loaders().all()) {
      Handle loader = thread.handle(each.object);
      if (!ids.contains(each.id()) || loader.isNull()) continue;
      if (each.isBuiltIn()) loader.getObject("moduleToReader").call("clear", "()V");
      if (each.isBuiltIn() || loader.isInstanceOf(thread.jdkClass("java/net/URLClassLoader")))
        reopenSearchPath(thread, loader);
    }
    // Resources are read through a second set of open jars.
    if (!Initialization.isDone(thread, thread.jdkClass(JAR_CACHE))) return;
    try (var _ =
        Monitors.holding(
            thread, thread.handle((int) Mirrors.getStatic(thread, JAR_CACHE, "instance")))) {
      for (String map : List.of("fileCache", "urlCache"))
        thread.handle((int) Mirrors.getStatic(thread, JAR_CACHE, map)).call("clear", "()V");
    }
  }

  private static void reopenSearchPath(GuestThread thread, Handle loader) {
    Handle searchPath = loader.getObject("ucp");
    if (searchPath.isNull()) return;
    Handle reopened = BootClassPath.searchPathOf(thread, "", true);
    Handle urls = searchPath.callObject("getURLs", "()[Ljava/net/URL;");
    for (int i = 0; i < urls.length(); i++)
      reopened.call("addURL", "(Ljava/net/URL;)V", urls.objectElement(i));
    loader.put("ucp", reopened);
  }
}
