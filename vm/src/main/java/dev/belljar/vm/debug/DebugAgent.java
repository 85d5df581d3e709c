package dev.belljar.vm.debug;

import dev.belljar.vm.binding.NativeCode;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.host.net.DebugConnection;
import dev.belljar.vm.host.net.DebugPort;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.UpperLayers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The JDWP agent of one isolate, which must have an engine to itself. */
public final class DebugAgent implements UpperLayers.Debugger, IsolateListener {
  /**
   * How the agent meets its debuggers.
   *
   * @param suspends whether the program waits for the first one, before any of its code has run
   * @param listsVirtualThreads whether the list of all threads has the virtual ones too
   * @param onListening is run whenever the port is ready for a debugger
   * @param notices takes what the user should know, and the protocol cannot say
   */
  public record Options(
      DebugPort port,
      boolean suspends,
      boolean listsVirtualThreads,
      Runnable onListening,
      Consumer<String> notices) {}

  final Options options;
  final Suspensions suspensions;
  final Stops stops = new Stops(this);
  final Types types;
  final AtomicBoolean isRedefining = new AtomicBoolean();
  private final Isolate isolate;
  private volatile @Nullable Session session;
  private volatile boolean expectsNewMembers;
  private volatile boolean holdsUpStart;
  private final AtomicBoolean isEnding = new AtomicBoolean();

  /** Whether the program's last thread waits for the debugger, which has been told of its end. */
  private volatile boolean isReportingDeath;

  private DebugAgent(GuestThread main, Options options) {
    this.options = options;
    holdsUpStart = options.suspends();
    isolate = main.isolate();
    suspensions = new Suspensions(this, isolate);
    types = new Types(main);
  }

  /** Has the main thread start the agent before it does its own work. */
  public static Consumer<GuestThread> before(Consumer<GuestThread> work, Options options) {
    return main -> {
      start(main, options);
      work.accept(main);
    };
  }

  /** The JDK has booted on this thread. Returns once the program may start. */
  private static void start(GuestThread main, Options options) {
    Isolate isolate = main.isolate();
    GuestThread server = isolate.threads().create(isolate.options().stackSize(), true);
    if (server == null) return;
    DebugAgent agent = isolate.attachment(DebugAgent.class, () -> new DebugAgent(main, options));
    try (var _ = isolate.collector().stopTheWorld(main)) {
      isolate.setDebugger(agent);
      for (GuestThread each : isolate.threads().all()) if (each != server) agent.follow(each);
      agent.stops.discardCode(main, null);
      Stops.forEachMethod(main, agent::prepared);
    }
    isolate.threads().startServices(main);
    DebuggedThread first = (DebuggedThread) Objects.requireNonNull(main.debugger);
    boolean announces = options.suspends() || options.port().address() == null;
    if (options.suspends()) agent.suspensions.add(null, 1);
    else if (announces) agent.suspensions.add(first, 1);
    if (!announces) options.onListening().run();
    if (!isolate.threads().start(server, thread -> agent.serve(thread, announces ? first : null)))
      isolate.kill("the debugger's thread could not be started");
    first.halt(DebuggedThread.Halt.IN_VM, null);
  }

  /**
   * @param waiting the main thread, if it waits for the first debugger
   */
  private void serve(GuestThread current, @Nullable DebuggedThread waiting) {
    isolate.meter().leaveOutCurrentThread();
    boolean listens = options.port().address() != null;
    if (listens && waiting != null) options.onListening().run();
    do {
      DebugConnection connection;
      try (var _ = current.blocking()) {
        connection = options.port().accept();
        if (!connection.shakeHands()) {
          connection.close();
          if (!listens) throw new IOException("the other side does not speak JDWP");
          options.notices().accept("a connection to the debugger's port did not speak JDWP");
          continue;
        }
      } catch (IOException e) {
        if (!isEnding.get()) {
          String reason = "no debugger has attached: " + e.getMessage();
          if (waiting != null) isolate.kill(reason);
          else options.notices().accept(reason + "; the port is closed");
        }
        options.port().shutDown();
        return;
      }
      try {
        attend(current, new Session(this, isolate, connection), waiting);
      } finally {
        try (var _ = current.blocking()) {
          connection.close();
        }
      }
      waiting = null;
      if (listens && !isEnding.get()) options.onListening().run();
    } while (listens && !isEnding.get());
  }

  private void attend(GuestThread current, Session next, @Nullable DebuggedThread waiting) {
    session = next;
    holdsUpStart = false;
    if (waiting != null) {
      suspensions.awaitHalts(current);
      var policy =
          options.suspends() ? EventRequest.SuspendPolicy.ALL : EventRequest.SuspendPolicy.NONE;
      Event start = new Event(EventKind.VM_START, waiting);
      next.send(next.packetOf(current, policy, List.of(new Session.Match(start, 0, policy))));
      if (!options.suspends()) suspensions.add(waiting, -1);
    }
    next.serve(current);
    next.end();
    if (isEnding.get() && !isReportingDeath) return;
    next.remove(current, _ -> true);
    next.ids.clear();
    session = null;
    suspensions.resumeForGood();
  }

  /** Null while no debugger is attached. */
  @Nullable Session session() {
    return session;
  }

  boolean isRequested(EventKind kind) {
    Session attached = session;
    if (attached != null)
      for (EventRequest each : attached.requests()) if (each.kind() == kind) return true;
    return false;
  }

  /** Sends the events that the debugger has asked for, and halts if those suspend the thread. */
  void report(GuestThread current, DebuggedThread.Halt where, List<Event> events) {
    Session attached = session;
    // A hot swap runs some guest code while the world is stopped.
    if (attached == null || isolate.collector().isCurrentThreadsTurn()) return;
    List<Session.Match> matches = attached.match(events);
    for (EventRequest each : attached.requests())
      if (each.hasExpired()) attached.remove(current, each::equals);
    if (!matches.isEmpty()) report(current, where, attached, matches);
  }

  private static void report(
      GuestThread current, DebuggedThread.Halt where, Session to, List<Session.Match> matches) {
    if (current.debugger instanceof DebuggedThread thread)
      thread.halt(where, () -> to.report(current, matches));
    else to.report(current, matches);
  }

  @Override
  public void follow(GuestThread thread) {
    suspensions.follow(thread);
  }

  @Override
  public void prepared(VmMethod method) {
    if (method.code instanceof NativeCode code && !code.isLeaf())
      method.setCode(new WatchedNative(code));
  }

  @Override
  public BitSet stopsIn(VmMethod method) {
    return stops.in(method);
  }

  @Override
  public boolean watchesExceptions() {
    return stops.watchesExceptions();
  }

  @Override
  public boolean holdsUpStart() {
    return holdsUpStart;
  }

  @Override
  public boolean expectsNewMembers() {
    return expectsNewMembers;
  }

  @Override
  public void expectNewMembers(GuestThread current) {
    if (expectsNewMembers) return;
    expectsNewMembers = true;
    stops.discardCode(current, null);
    // A thread that was allocating would go on a little in its old code, with the old sizes.
    try (var _ = suspensions.holding(current, null);
        var _ = isolate.collector().stopTheWorld(current)) {
      // The swap must also find the objects that the old code has done without.
      for (DebuggedThread thread : suspensions.threads())
        Frame.of(current, thread, Integer.MAX_VALUE).forEach(Frame::copyOut);
    }
  }

  @Override
  public void deoptimizeFrames() {
    suspensions.threads().forEach(suspensions::update);
  }

  @Override
  public void linked(GuestThread thread, VmClass type) {
    for (VmClass each : types.prepare(type)) {
      DebuggedThread cause = thread.threadObject == 0 ? null : (DebuggedThread) thread.debugger;
      Event event = new Event(EventKind.CLASS_PREPARE, cause);
      event.type = each;
      event.details =
          out -> {
            out.taggedType(each);
            out.string(each.descriptor());
            out.writeInt(Types.statusOf(thread, each));
          };
      report(thread, DebuggedThread.Halt.IN_VM, List.of(event));
    }
  }

  @Override
  public void firstUse(GuestThread thread, VmClass type) {
    linked(thread, type);
  }

  /** The classes that the VM spins are not verified. */
  @Override
  public void initializing(GuestThread thread, VmClass type, boolean hasInitializer) {
    linked(thread, type);
  }

  /** A collection cannot wait for a debugger, so these events suspend nothing. */
  @Override
  public void unloaded(Isolate owner, Set<VmClass> unloaded, BitSet loaderIds) {
    types.forget(unloaded);
    Session attached = session;
    if (attached == null) return;
    for (VmClass type : unloaded) {
      if (!type.hasFile() || type.isRevision()) continue;
      Event event = new Event(EventKind.CLASS_UNLOAD, null);
      event.type = type;
      event.details = out -> out.string(type.descriptor());
      List<Session.Match> matches = attached.match(List.of(event));
      if (!matches.isEmpty())
        attached.send(attached.packetOf(null, EventRequest.SuspendPolicy.NONE, matches));
    }
  }

  /** A program that ends by itself may be suspended one last time. A kill waits for nobody. */
  @Override
  public void ending(Isolate owner, Ending how, @Nullable GuestThread current) {
    Session attached = session;
    boolean isFirst = !isEnding.getAndSet(true);
    if (isFirst && attached != null) {
      Event death = new Event(EventKind.VM_DEATH, null);
      List<Session.Match> matches = new ArrayList<>(attached.match(List.of(death)));
      matches.add(new Session.Match(death, 0, EventRequest.SuspendPolicy.NONE));
      boolean isOwn = how instanceof Ending.Exited || how instanceof Ending.Threw;
      if (isOwn
          && current != null
          && current.debugger != null
          && !owner.collector().isCurrentThreadsTurn()) {
        isReportingDeath = true;
        report(current, DebuggedThread.Halt.IN_VM, attached, matches);
      } else {
        attached.send(attached.packetOf(null, EventRequest.SuspendPolicy.NONE, matches));
      }
    }
    isReportingDeath = false;
    options.port().shutDown();
  }
}
