package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.SubtypeCache;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.memory.Status;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.stack.StackUse;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** An isolate's live threads, each of which is a host thread. */
public final class Threads {
  /**
   * HotSpot's compiled frames are small. Programs tuned to its {@code -Xss} need this much more
   * here.
   */
  private static final int STACK_SCALE = 2;

  /** Metered code counts its depth, and must reach that limit before the stack's real end. */
  static final int METERED_STACK_SCALE = 4;

  private static final long MIN_STACK = 128 << 10;
  private static final long MODEST_STACK = 32 << 20;
  private static final long MAX_STACK = 768 << 20;

  /** A guest could pass its own threads off as the JDK's, so these are counted too. */
  private static final int MAX_SERVICES = 8;

  /** This leaves some of the ids that fit into a lock to the other threads. */
  static final int MAX_VIRTUAL = Status.MAX_OWNER - (1 << 11);

  private final Isolate isolate;
  private final Map<Integer, GuestThread> live = new ConcurrentHashMap<>();
  private final BitSet usedIds = new BitSet();
  private final StackUse stackUse = new StackUse();

  private final AtomicReference<@Nullable Consumer<GuestThread>> serviceStarter =
      new AtomicReference<>();

  /** Null until the guest starts a virtual thread. */
  private volatile @Nullable VirtualThreads virtualThreads;

  private long allocatedByEnded;
  private int workers;
  private int lowestFreeId = 1;
  private int services;
  private int callers;
  private long extraStack;

  Threads(Isolate isolate) {
    this.isolate = isolate;
  }

  public List<GuestThread> all() {
    return new ArrayList<>(live.values());
  }

  int count() {
    return live.size();
  }

  /** The living threads, without the JDK's services and those that serve the embedder's calls. */
  public synchronized int ownCount() {
    return platformCount() + (virtualThreads instanceof VirtualThreads some ? some.alive() : 0);
  }

  private int platformCount() {
    return live.size() - services - callers - workers;
  }

  StackUse stackUse() {
    return stackUse;
  }

  /** The most stack that the threads have needed together, as {@code -Xss} counts it. */
  public long peakStack() {
    return stackUse.peak() / STACK_SCALE;
  }

  /** The stack that the living threads may fill, counted likewise. */
  public long reservedStack() {
    long bytes = 0;
    for (GuestThread thread : live.values()) bytes += thread.stackSize();
    return bytes / STACK_SCALE;
  }

  /** What all threads, living and ended, have allocated in the heap. */
  public synchronized long allocatedBytes() {
    long bytes = allocatedByEnded;
    for (GuestThread thread : live.values()) bytes += thread.allocatedBytes();
    return bytes;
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

  public @Nullable GuestThread find(int id) {
    return live.get(id);
  }

  /**
   * Registers a thread that is not running yet; {@link #start} must follow. Returns null if the
   * isolate has ended or may have no more.
   *
   * @param stackSize as {@code -Xss} means it
   */
  public @Nullable GuestThread create(long stackSize) {
    return create(stackSize, false);
  }

  /**
   * @param forJdk whether it is one of the service threads that every JVM has, and that the limit
   *     on threads leaves out
   */
  public synchronized @Nullable GuestThread create(long stackSize, boolean forJdk) {
    IsolateOptions options = isolate.options();
    boolean service = forJdk && services < MAX_SERVICES;
    if (!service && platformCount() >= options.maxThreads()) return null;
    long wanted = Math.min(stackSize, MAX_STACK);
    long extra = Math.clamp(wanted - options.stackSize(), 0, options.maxExtraStack() - extraStack);
    long granted = Math.min(wanted, options.stackSize()) + extra;
    GuestThread thread = register(granted);
    if (thread == null) return null;
    thread.isService = service;
    thread.extraStack = extra;
    if (service) services++;
    extraStack += extra;
    return thread;
  }

  /** How many threads call in is the embedder's choice, so the guest's limit leaves them out. */
  public synchronized @Nullable GuestThread createForCaller() {
    GuestThread thread = register(Math.min(isolate.options().stackSize(), MAX_STACK));
    if (thread != null) callers++;
    return thread;
  }

  /**
   * Has some thread take on the guest's virtual {@code Thread} and run its life. Returns false if
   * the isolate may have no more. The limit on threads leaves those out.
   */
  public boolean startVirtual(@Ref int object, Consumer<GuestThread> life) {
    VirtualThreads known = virtualThreads;
    return (known != null ? known : firstVirtualThreads()).start(object, life);
  }

  private synchronized VirtualThreads firstVirtualThreads() {
    long stackSize = Math.min(scaled(isolate.options().stackSize()), MODEST_STACK);
    if (virtualThreads == null) virtualThreads = new VirtualThreads(isolate, stackSize);
    return virtualThreads;
  }

  private synchronized @Nullable GuestThread createWorker(VirtualThreads pool) {
    long stack = hasRoom() ? pool.takeStack() : 0;
    if (stack == 0) return null;
    workers++;
    return register(new GuestThread(isolate, nextId(), stack, pool));
  }

  private @Nullable GuestThread register(long stackSize) {
    return hasRoom() ? register(new GuestThread(isolate, nextId(), scaled(stackSize))) : null;
  }

  private long scaled(long stackSize) {
    int scale = isolate.fuel() == null ? STACK_SCALE : METERED_STACK_SCALE;
    return Math.clamp(stackSize * scale, MIN_STACK, MAX_STACK);
  }

  private boolean hasRoom() {
    return !isolate.hasEnded() && live.size() < Status.MAX_OWNER;
  }

  private int nextId() {
    lowestFreeId = usedIds.nextClearBit(lowestFreeId);
    return lowestFreeId;
  }

  private GuestThread register(GuestThread thread) {
    usedIds.set(thread.id());
    live.put(thread.id(), thread);
    if (isolate.debugger() instanceof UpperLayers.Debugger agent) agent.follow(thread);
    return thread;
  }

  /**
   * Runs the body on a new host thread. Returns false, and forgets the thread, if the host has none
   * to give.
   */
  public boolean start(GuestThread thread, Consumer<GuestThread> body) {
    thread.admit();
    return startCarrier(thread, body);
  }

  private boolean startCarrier(GuestThread thread, Consumer<GuestThread> body) {
    Thread host = new Carrier(thread, () -> run(thread, body));
    thread.hostThread = host;
    try {
      host.start();
      return true;
    } catch (OutOfMemoryError noThread) {
      // The host's stack is a multiple of the guest's, and may be more than a small machine will
      // reserve.
      if (thread.stackSize() > MODEST_STACK) {
        thread.halveStack();
        return startCarrier(thread, body);
      }
      remove(thread);
      thread.dismiss();
      return false;
    }
  }

  /** Returns false if the isolate has ended, or the host has no stack to give. */
  boolean startWorker(VirtualThreads pool, Consumer<GuestThread> body) {
    GuestThread thread = createWorker(pool);
    if (thread == null) return false;
    Thread host = pool.newHostThread(() -> run(thread, body));
    thread.hostThread = host;
    thread.admit();
    host.start();
    return true;
  }

  private void run(GuestThread thread, Consumer<GuestThread> body) {
    Carrier carrier = Thread.currentThread() instanceof Carrier own ? own : null;
    try {
      if (carrier != null) isolate.meter().add(carrier);
      thread.resume();
      thread.awaitTurn();
      body.accept(thread);
      thread.flushLog();
    } catch (IsolateEndedError ended) {
      // Unwinding was all that was left to do.
    } catch (Throwable fault) {
      isolate.crash(fault);
    } finally {
      // No collection may be walking the stack when it is freed.
      if (thread.running) thread.top = thread.stackBase;
      if (carrier != null) isolate.meter().remove(carrier);
      isolate.safepoints().resume(thread);
      remove(thread);
      thread.running = false;
      thread.dismiss();
    }
  }

  private synchronized void remove(GuestThread thread) {
    live.remove(thread.id());
    allocatedByEnded += thread.allocatedBytes();
    usedIds.clear(thread.id());
    lowestFreeId = Math.min(lowestFreeId, thread.id());
    if (thread.virtualThreads != null) workers--;
    if (thread.isService) services--;
    extraStack -= thread.extraStack;
    thread.releaseStack();
    if (live.size() <= callers) notifyAll();
  }

  /** Gets each thread out of whatever it is doing, to find that the isolate has ended. */
  synchronized void stopAll() {
    for (GuestThread thread : live.values()) {
      thread.limit = 0;
      Thread host = thread.hostThread;
      if (host != null && host != Thread.currentThread()) host.interrupt();
      Embedder.Lender lender = thread.lender;
      if (lender != null) lender.stop();
    }
  }

  /**
   * Waits, through interrupts, until every thread has left the isolate's memory. The callers must
   * have retired.
   */
  synchronized void awaitNone() {
    boolean interrupted = false;
    while (live.size() > callers) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    for (GuestThread caller : all()) remove(caller);
    if (virtualThreads != null) virtualThreads.close();
    if (interrupted) Thread.currentThread().interrupt();
  }

  /** The world must be stopped. */
  void updateRoots(IntUnaryOperator update) {
    for (GuestThread thread : live.values()) thread.updateRoots(update);
    if (virtualThreads instanceof VirtualThreads some) some.updateRoots(update);
  }

  /** Classes have been unloaded or redefined. The world must be stopped. */
  public void forgetCallTargets() {
    assert isolate.safepoints().hasStoppedOthers();
    for (GuestThread thread : all()) thread.targets.clear();
    SubtypeCache.clear(isolate.memory(), isolate.classes());
  }
}
