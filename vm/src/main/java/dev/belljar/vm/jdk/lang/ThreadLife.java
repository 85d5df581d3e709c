package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.explain.Explanations;
import dev.belljar.vm.guest.Console;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.jdk.lang.ThreadCensus.Role;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.FirstUncaught;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.runtime.ThreadStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The life of a {@code java.lang.Thread}, from start to exit. While it is alive, its {@code eetop}
 * field holds the id of the {@link GuestThread} that runs it.
 */
public final class ThreadLife {
  private static final String EETOP = "eetop";

  /** In place of the id, for a virtual thread that has been started and has yet to run. */
  private static final long UNSTARTED = -1;

  /** Likewise, once it has the permit to park. */
  private static final long UNSTARTED_WITH_PERMIT = -2;

  private static final Set<String> SERVICE_THREADS =
      Set.of(
          "java/lang/ref/Reference$ReferenceHandler",
          "java/lang/ref/Finalizer$FinalizerThread",
          "jdk/internal/misc/InnocuousThread");

  private ThreadLife() {}

  /** Runs the object's {@code run} method on a new thread. */
  public static void start(GuestThread parent, Handle object) {
    if (isVirtual(parent, object.ref())) startVirtual(parent, object);
    else start(parent, object, SERVICE_THREADS.contains(object.type().name()), ThreadLife::callRun);
  }

  private static void startVirtual(GuestThread parent, Handle object) {
    ThreadStatus.RUNNABLE.applyTo(parent, object.ref());
    parent.memory.putLongVolatile(runnerField(parent, object.ref()), UNSTARTED);
    if (!parent.isolate().threads().startVirtual(object.ref(), ThreadLife::runVirtual))
      throw failToStart(
          parent, object, "unable to create virtual thread: the heap limit allows no more");
  }

  private static void runVirtual(GuestThread thread) {
    long field = runnerField(thread, thread.threadObject);
    if (thread.memory.compareAndExchangeLong(field, UNSTARTED, thread.id()) != UNSTARTED) {
      thread.permit.set(true);
      thread.memory.putLongVolatile(field, thread.id());
    }
    run(thread, Role.VIRTUAL, ThreadLife::callRun);
  }

  /** Grants the permit to park, if the {@code Thread} is alive. It does not allocate. */
  public static void unpark(GuestThread current, @Ref int object) {
    if (object == 0) return;
    long field = runnerField(current, object);
    if (current.memory.getLongVolatile(field) == UNSTARTED)
      current.memory.compareAndExchangeLong(field, UNSTARTED, UNSTARTED_WITH_PERMIT);
    GuestThread runner = runnerOf(current, object);
    if (runner != null && !runner.permit.getAndSet(true)) runner.wake();
  }

  private static long runnerField(GuestThread current, @Ref int object) {
    return Layout.address(object) + current.known().threadRunner;
  }

  /** Runs the VM's own code on a new daemon thread of the system group. */
  public static void startService(GuestThread parent, String name, Consumer<GuestThread> body) {
    Handle group = parent.handle(parent.isolate().registry().global(Global.SYSTEM_THREAD_GROUP));
    Handle object =
        Calls.construct(
            parent,
            "java/lang/Thread",
            "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;Ljava/lang/String;JZ)V",
            group,
            null,
            name,
            0,
            false);
    object.call("setDaemon", "(Z)V", true);
    start(parent, object, true, body);
  }

  private static void start(
      GuestThread parent, Handle object, boolean forJdk, Consumer<GuestThread> body) {
    Isolate isolate = parent.isolate();
    Handle holder = object.getObject("holder");
    long requested = holder.getLong("stackSize");
    Role role = holder.getBoolean("daemon") ? Role.DAEMON : Role.USER;
    GuestThread child =
        isolate.threads().create(requested > 0 ? requested : isolate.options().stackSize(), forJdk);
    if (child != null) {
      child.threadObject = object.ref();
      register(child, object, role);
      if (isolate.threads().start(child, thread -> run(thread, role, body))) return;
      ThreadCensus.of(isolate).remove(role);
    }
    throw failToStart(
        parent,
        object,
        "unable to create native thread: possibly out of memory or process/resource limits reached"
            + threadLimitOf(isolate));
  }

  private static GuestException failToStart(GuestThread parent, Handle object, String why) {
    object.put(EETOP, 0);
    object.getObject("holder").put("threadStatus", 0);
    parent.poll(); // The reason may be that the isolate has ended.
    return parent.raise(Exceptions.OUT_OF_MEMORY, why);
  }

  private static String threadLimitOf(Isolate isolate) {
    int limit = isolate.options().maxThreads();
    return limit == Integer.MAX_VALUE
        ? ""
        : " (Limits.threads or --max-threads allows " + limit + ")";
  }

  /** Gives a thread that the VM started a {@code Thread} of its own. It is not a daemon. */
  public static void attach(GuestThread thread, String name, Global group) {
    try (var _ = thread.scope()) {
      VmClass type = thread.known().thread;
      Initialization.ensure(thread, type);
      Handle object = thread.handle(Allocation.instance(thread, type));
      // The constructor takes being the current thread already as the sign of an attach.
      thread.threadObject = object.ref();
      Calls.exact(
          thread,
          type.method("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"),
          object,
          thread.handle(thread.isolate().registry().global(group)),
          name);
      register(thread, object, Role.USER);
      if (thread.debugger != null) thread.debugger.started();
    }
  }

  /**
   * Makes this thread the runner of a {@code Thread} that is alive in a snapshot and is no daemon.
   */
  public static void adopt(GuestThread thread, @Ref int object) {
    thread.threadObject = object;
    register(thread, thread.handle(object), Role.USER);
  }

  /**
   * Counts a snapshot's service threads as alive, and has them start from their {@code run} methods
   * once they are needed.
   */
  public static void deferServices(Isolate isolate, @Ref int[] frozenObjects) {
    ThreadCensus census = ThreadCensus.of(isolate);
    for (int i = 0; i < frozenObjects.length; i++) census.add(Role.DAEMON);
    isolate
        .threads()
        .deferServices(
            current -> {
              for (int object : frozenObjects) restartService(current, object);
            });
  }

  private static void restartService(GuestThread current, @Ref int object) {
    Isolate isolate = current.isolate();
    GuestThread child = isolate.threads().create(isolate.options().stackSize(), true);
    if (child != null) {
      child.threadObject = object;
      current.memory.putLongVolatile(runnerField(current, object), child.id());
      if (isolate.threads().start(child, thread -> run(thread, Role.DAEMON, ThreadLife::callRun)))
        return;
    }
    isolate.kill("a service thread of the JDK could not be started");
  }

  private static void callRun(GuestThread thread) {
    callOnOwnObject(
        thread,
        Calls.select(thread, thread.classOf(thread.threadObject), thread.known().threadRun));
  }

  /** This takes few host frames, which a blocked virtual thread keeps in the host's heap. */
  private static void callOnOwnObject(GuestThread thread, VmMethod method) {
    thread.extraArguments[0] = thread.threadObject;
    Calls.withBits(thread, method);
  }

  /** Ends the life of a thread that is not a daemon and was attached. */
  public static void detach(GuestThread thread) {
    exit(thread, Role.USER);
  }

  /** Hands the exception that was just caught to the thread's handler. */
  public static void reportUncaught(GuestThread thread) {
    Handle exception = thread.handle(thread.takeException());
    List<Explanation> explanations = Explanations.noteUncaught(thread, exception);
    Handle object = thread.handle(thread.threadObject);
    Region handling = Region.NONE;
    for (IsolateListener each : thread.isolate().listeners())
      handling = Region.nest(handling, each.uncaught(thread, exception));
    try (var _ = handling) {
      object.call("dispatchUncaughtException", "(Ljava/lang/Throwable;)V", exception);
    } catch (GuestException e) {
      VmClass second = thread.classOf(thread.takeException());
      Console.printError(
          thread,
          "\nException: "
              + second
              + " thrown from the UncaughtExceptionHandler in thread \""
              + object.getString("name")
              + "\"\n");
    }
    Explanations.print(thread, explanations);
  }

  /** The thread that runs this {@code Thread}, or null if it is not alive. It does not allocate. */
  public static @Nullable GuestThread runnerOf(GuestThread current, @Ref int object) {
    if (object == 0) return null;
    long id = current.memory.getLongVolatile(runnerField(current, object));
    GuestThread runner = current.isolate().threads().find((int) id);
    return runner != null && runner.threadObject == object ? runner : null;
  }

  /** The {@code Thread} of every live thread that is not virtual, oldest first. */
  public static List<Handle> platformThreads(GuestThread current) {
    current.isolate().threads().startServices(current);
    List<Handle> objects = new ArrayList<>();
    for (GuestThread each : current.isolate().threads().all()) {
      int object = each.threadObject;
      if (runnerOf(current, object) != null && !isVirtual(current, object))
        objects.add(current.handle(object));
    }
    objects.sort(Comparator.comparingLong(object -> object.getLong("tid")));
    return objects;
  }

  public static boolean isVirtual(GuestThread current, @Ref int object) {
    return current.classOf(object).isSubtypeOf(current.known().virtualThread);
  }

  private static void register(GuestThread thread, Handle object, Role role) {
    ThreadStatus.RUNNABLE.applyTo(thread);
    thread.memory.putLongVolatile(runnerField(thread, object.ref()), thread.id());
    ThreadCensus.of(thread.isolate()).add(role);
  }

  private static void run(GuestThread thread, Role role, Consumer<GuestThread> body) {
    try {
      if (thread.debugger != null) thread.debugger.started();
      body.accept(thread);
    } catch (GuestException e) {
      if (role == Role.USER) keepCopyOfException(thread);
      reportUncaught(thread);
    }
    exit(thread, role);
  }

  /** The exception stays pending. */
  private static void keepCopyOfException(GuestThread thread) {
    FirstUncaught first = thread.isolate().attachment(FirstUncaught.class, FirstUncaught::new);
    if (first.get() != null) return;
    Handle thrown = thread.handle(thread.takeException());
    first.offer(Throwables.copy(thread, thrown, /* runsGuestCode= */ false));
    var _ = thread.raise(thrown);
  }

  private static void exit(GuestThread thread, Role role) {
    Handle object = thread.handle(thread.threadObject);
    try {
      callOnOwnObject(thread, thread.known().threadExit);
    } catch (GuestException e) {
      thread.takeException(); // Nobody is left to tell, and those who join must still be woken.
    }
    if (thread.debugger != null) thread.debugger.ending();
    thread.scopedValueCache = 0;
    // A virtual thread mostly has a hash, and so locking it would take a monitor. Whoever joins it
    // takes the lock before asking whether it is alive.
    if (role == Role.VIRTUAL) {
      markEnded(thread);
      if (Monitors.isUnused(thread, object.ref())) return;
    }
    try (var _ = Monitors.holding(thread, object)) {
      if (role != Role.VIRTUAL) ThreadCensus.of(thread.isolate()).remove(role);
      markEnded(thread);
      Monitors.wake(thread, object.ref(), true);
    }
  }

  private static void markEnded(GuestThread thread) {
    ThreadStatus.TERMINATED.applyTo(thread);
    thread.memory.putLongVolatile(runnerField(thread, thread.threadObject), 0);
  }
}
