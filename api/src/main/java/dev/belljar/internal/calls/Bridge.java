package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.explain.Explanations;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way into one isolate, for the calls of its embedder. */
public final class Bridge {
  private static final String CLASS_LOADER = "Ljava/lang/ClassLoader;";

  /** Makes the library's exceptions, whose constructors are not public. */
  public record Failures(
      BiFunction<Thrown, List<Explanation>, RuntimeException> threw,
      Function<Ending, RuntimeException> ended,
      BiFunction<String, @Nullable Throwable, RuntimeException> refused) {}

  /**
   * What a method is declared to return.
   *
   * @param hasHandles whether that leads to objects that stay in the guest. A stream or a future
   *     counts only for its content.
   */
  public record Returned(Class<?> type, boolean hasHandles) {}

  /** How a guest's thread finds the bridge of its isolate. */
  private static final class Holder {
    volatile @Nullable Bridge bridge;
  }

  private final Isolate isolate;
  private final Copiers copiers;
  private final CallLimits limits;
  private final Failures failures;
  private final Callers.Allowance allowance;
  private final Callers.Habit releasing = new Callers.Habit();
  private final HostHandles hostHandles = new HostHandles();
  private final Map<Class<?>, VmClass> guestClasses = new ConcurrentHashMap<>();

  final Map<RecordCopier, RecordCopier.Link> records = new ConcurrentHashMap<>();

  private volatile @Nullable VmClass adapters;

  private Bridge(Isolate isolate, Copiers copiers, CallLimits limits, Failures failures) {
    this.isolate = isolate;
    this.copiers = copiers;
    this.limits = limits;
    this.failures = failures;
    this.allowance = limits.allowance();
  }

  public static Bridge attach(
      Isolate isolate, Copiers copiers, CallLimits limits, Failures failures) {
    Bridge bridge = new Bridge(isolate, copiers, limits, failures);
    isolate.attachment(Holder.class, Holder::new).bridge = bridge;
    return bridge;
  }

  static @Nullable Bridge of(Isolate isolate) {
    return isolate.attachment(Holder.class, Holder::new).bridge;
  }

  public Object instantiate(Class<?> type, String className) {
    Contract contract = contractOf(type);
    return callOnce(
        thread -> {
          VmClass implementation = load(thread, className);
          if (!implementation.isSubtypeOf(guestClass(thread, type)))
            throw thread.raise(
                "java/lang/ClassCastException",
                className + " does not implement " + type.getName());
          VmMethod constructor = implementation.declaredMethod("<init>", "()V");
          if (constructor == null || implementation.isAbstract())
            throw thread.raise(
                "java/lang/InstantiationException",
                className + " is not a class with a constructor that takes no arguments");
          Initialization.ensure(thread, implementation);
          Handle object = thread.handle(Allocation.instance(thread, implementation));
          Calls.exact(thread, constructor, object);
          return GuestHandle.toObject(this, contract, object);
        });
  }

  public List<?> services(Class<?> type) {
    Contract contract = contractOf(type);
    return callOnce(
        thread -> {
          // The public methods ask who calls them, and here no guest code does.
          Handle application = applicationLoader(thread);
          Handle loader =
              thread.handle(
                  (int)
                      Calls.jdkStatic(
                          thread,
                          "java/util/ServiceLoader",
                          "load",
                          "(Ljava/lang/Class;Ljava/lang/ClassLoader;Ljava/lang/Module;)Ljava/util/ServiceLoader;",
                          guestClass(thread, type),
                          application,
                          application.getObject("unnamedModule")));
          Handle providers = loader.callObject("iterator", "()Ljava/util/Iterator;");
          Transfer transfer = new Transfer(thread, this, limits);
          List<@Nullable Object> handles = new ArrayList<>();
          while (providers.call("hasNext", "()Z") != 0)
            handles.add(
                transfer.toHost(contract, (int) providers.call("next", "()Ljava/lang/Object;")));
          return handles;
        });
  }

  public Object statics(Class<?> type, String className) {
    Contract contract = contractOf(type);
    return callOnce(
        thread -> GuestHandle.toStatics(this, contract, thread, load(thread, className)));
  }

  public void logTo(System.Logger logger) {
    callOnce(
        thread ->
            AdaptedCopiers.installFinder(new Transfer(thread, this, limits), copiers, logger));
  }

  public Object withLimits(Object handle, CallLimits other) {
    return behind(handle).withLimits(other);
  }

  public CallLimits limitsOf(Object handle) {
    return behind(handle).limits();
  }

  /** Null for a method that the handle runs without the guest. */
  public @Nullable Returned resultOf(Object handle, Method method) {
    return behind(handle).contract().resultOf(method);
  }

  public void release(Object handle) {
    GuestHandle behind = behind(handle);
    if (isolate.hasEnded()) return;
    // On a guest thread, or a collection could write the reference back.
    call(
        allowance,
        releasing,
        _ -> {
          behind.release();
          return behind;
        });
  }

  private GuestHandle behind(Object handle) {
    GuestHandle behind = GuestHandle.behind(handle, this);
    if (behind == null)
      throw new IllegalArgumentException("This is not a handle into the isolate: " + handle);
    return behind;
  }

  private Contract contractOf(Class<?> type) {
    try {
      if (!type.isInterface() || !(copiers.copier(Declared.of(type)) instanceof Contract contract))
        throw new IllegalArgumentException(
            type.getName() + " is not an interface whose objects cross as handles");
      Copiers.check(contract);
      return contract;
    } catch (Refusal refusal) {
      throw new IllegalArgumentException(refusal.getMessage(), refusal);
    }
  }

  private <T> T callOnce(Function<GuestThread, T> body) {
    return call(allowance, new Callers.Habit(), body);
  }

  /** Runs the body on a guest thread, and turns what goes wrong into the library's exceptions. */
  <T extends @Nullable Object> T call(
      Callers.Allowance limit, Callers.Habit habit, Function<GuestThread, T> body) {
    try {
      return enter(limit, habit, body);
    } catch (Escaped escaped) {
      throw failures.threw().apply(escaped.thrown, escaped.explanations);
    }
  }

  /** As {@link #call}, for a method that may declare checked exceptions. */
  <T extends @Nullable Object> T invoke(
      Callers.Allowance limit, Contract.Operation operation, Function<GuestThread, T> body)
      throws Throwable {
    try {
      return enter(limit, operation.habit(), body);
    } catch (Escaped escaped) {
      throw escaped.asOfJdk.asDeclaredBy(
          operation.method(), failures.threw().apply(escaped.thrown, escaped.explanations));
    }
  }

  private <T extends @Nullable Object> T enter(
      Callers.Allowance limit, Callers.Habit habit, Function<GuestThread, T> body) {
    try {
      return Callers.of(isolate).call(limit, habit, thread -> guarded(thread, body));
    } catch (IsolateEndedError ended) {
      throw failures.ended().apply(Objects.requireNonNull(isolate.ending()));
    } catch (Refusal refusal) {
      throw failures.refused().apply(String.valueOf(refusal.getMessage()), refusal.getCause());
    }
  }

  private <T extends @Nullable Object> T guarded(
      GuestThread thread, Function<GuestThread, T> body) {
    long top = thread.top;
    try (var _ = thread.counting()) {
      try {
        if (thread.threadObject == 0) adopt(thread);
        return body.apply(thread);
      } catch (GuestException e) {
        Handle error = thread.handle(thread.takeException());
        List<Explanation> explanations = Explanations.explain(thread, error);
        Thrown thrown = Throwables.copy(thread, error, true);
        throw new Escaped(thrown, JdkException.of(thread, error, thrown.message()), explanations);
      }
    } catch (Escaped | Refusal | IsolateEndedError expected) {
      throw expected;
    } catch (RuntimeException | Error fault) {
      isolate.crash(fault);
      throw new IsolateEndedError();
    } finally {
      thread.top = top;
    }
  }

  private static void adopt(GuestThread thread) {
    ThreadLife.attach(thread, "caller-" + thread.id(), Global.MAIN_THREAD_GROUP);
    thread
        .handle(thread.threadObject)
        .call("setContextClassLoader", "(" + CLASS_LOADER + ")V", applicationLoader(thread));
  }

  static Handle applicationLoader(GuestThread thread) {
    return thread.handle(
        (int)
            Calls.jdkStatic(
                thread, "java/lang/ClassLoader", "getSystemClassLoader", "()" + CLASS_LOADER));
  }

  /** The guest's class of the same name. Finding it may run guest code. */
  VmClass guestClass(GuestThread thread, Class<?> type) {
    VmClass known = guestClasses.get(type);
    if (known != null) return known;
    VmClass found = load(thread, type.getName());
    if (found.isInterface() != type.isInterface())
      throw new Refusal(
          "The guest's " + type.getName() + " is another kind of type than the host's");
    guestClasses.put(type, found);
    return found;
  }

  private static VmClass load(GuestThread thread, String binaryName) {
    try (var _ = thread.scope()) {
      Loader loader = thread.isolate().loaders().of(applicationLoader(thread));
      VmClass type = ClassLoading.load(thread, loader, binaryName.replace('.', '/'));
      if (type == null) throw thread.raise(ClassLoading.CLASS_NOT_FOUND, binaryName);
      return type;
    }
  }

  RuntimeException exceptionFor(GuestThread thread, Handle throwable) {
    return failures.threw().apply(Throwables.copy(thread, throwable, true), List.of());
  }

  VmClass adapters(GuestThread thread) {
    VmClass known = adapters;
    if (known == null) adapters = known = AdaptedCopiers.install(thread);
    return known;
  }

  /** Runs the embedder's code in the middle of a transfer. It may call the guest. */
  void asCallback(GuestThread thread, Runnable action) {
    Callers.of(isolate)
        .callOut(
            thread,
            () ->
                Refusal.unlessRejected(CompletableFuture.class, Executors.callable(action, true)));
  }

  /** A future for the guest to complete. It fails if the isolate ends first. */
  CompletableFuture<Object> newFuture(GuestThread thread) {
    Set<CompletableFuture<Object>> open = isolate.attachment(Promises.class, Promises::new).open;
    if (open.size() >= HostHandles.MAX_LIVE)
      throw thread.raise(Exceptions.OUT_OF_MEMORY, "The guest has left too many futures open");
    CompletableFuture<Object> future = new CompletableFuture<>();
    open.add(future);
    var _ = future.whenComplete((_, _) -> open.remove(future));
    if (isolate.hasEnded()) throw new IsolateEndedError();
    return future;
  }

  private final class Promises implements IsolateListener {
    /** Strongly held: the guest may drop its own, while the embedder has only a dependent stage. */
    final Set<CompletableFuture<Object>> open = ConcurrentHashMap.newKeySet();

    /** What depends on a future is the embedder's code, which must not delay a kill. */
    @Override
    public void ending(Isolate ended, Ending how, @Nullable GuestThread current) {
      Thread.startVirtualThread(this::failAll);
    }

    private void failAll() {
      try {
        RuntimeException failure = failures.ended().apply(isolate.awaitEnd());
        for (var future : open.toArray(CompletableFuture<?>[]::new))
          future.completeExceptionally(failure);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  Isolate isolate() {
    return isolate;
  }

  CallLimits limits() {
    return limits;
  }

  public Callers.Allowance allowance() {
    return allowance;
  }

  HostHandles hostHandles() {
    return hostHandles;
  }

  /** Carries a guest's exception out of the isolate. */
  private static final class Escaped extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Thrown thrown;
    final transient JdkException asOfJdk;
    final transient List<Explanation> explanations;

    Escaped(Thrown thrown, JdkException asOfJdk, List<Explanation> explanations) {
      super(null, null, false, false);
      this.asOfJdk = asOfJdk;
      this.thrown = thrown;
      this.explanations = explanations;
    }
  }
}
