package dev.belljar.vm.runtime;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.memory.Status;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.stack.ThreadDebugger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Locks and identity hashes, which share an object's {@link Status} word. A lock stays in that word
 * until it is contended, waited on, or on an object that also has a hash.
 */
public final class Monitors {
  /** So many monitors are worth a safepoint to deflate: each takes ten times a small object. */
  private static final int SMALLEST_CROWD = 1 << 14;

  private volatile @Nullable Monitor[] table = new Monitor[16];
  private final BitSet used = new BitSet();
  private int lowestFree;
  private int count;
  private int crowd = SMALLEST_CROWD;
  private volatile boolean crowded;

  /** Takes the lock if that needs no waiting and no inflating. */
  public static boolean tryEnter(ThreadContext thread, @Ref int object) {
    long word = thread.pointer(object) + Layout.STATUS;
    int age = UNSAFE.getInt(null, word) & Status.AGE_MASK;
    return thread.compareAndSetInt(word, age, age | thread.thinLock)
        || tryEnterUsed((GuestThread) thread, word);
  }

  private static boolean tryEnterUsed(GuestThread thread, long word) {
    int status = UNSAFE.getIntVolatile(null, word);
    if (isInflated(status)) return monitorOf(thread, status).tryEnter(thread.id());
    return isThinLockOf(thread, status)
        && (status & Status.HOLDS_MASK) != Status.HOLDS_MASK
        && thread.compareAndSetInt(word, status, status + Status.ONE_HOLD);
  }

  /** May block, and so let objects move. */
  public static void enter(GuestThread thread, @Ref int object) {
    if (tryEnter(thread, object)) return;
    try (var _ = thread.scope()) {
      Handle held = thread.handle(object);
      // A debugger hears only of a lock that another thread has.
      int owner = thread.debugger == null ? 0 : inflate(thread, object).ownerId();
      ThreadDebugger debugger = owner == 0 || owner == thread.id() ? null : thread.debugger;
      if (debugger != null) debugger.using(ThreadDebugger.MonitorUse.ENTERING, object, 0);
      inflate(thread, held.ref()).enter(thread);
      if (debugger != null) debugger.using(ThreadDebugger.MonitorUse.ENTERED, held.ref(), 0);
    }
  }

  /** Returns false if the thread does not own the lock. Never blocks. */
  public static boolean tryExit(ThreadContext thread, @Ref int object) {
    long word = thread.pointer(object) + Layout.STATUS;
    int age = UNSAFE.getInt(null, word) & Status.AGE_MASK;
    return thread.compareAndSetInt(word, age | thread.thinLock, age)
        || tryExitUsed((GuestThread) thread, word);
  }

  private static boolean tryExitUsed(GuestThread thread, long word) {
    int status = UNSAFE.getIntVolatile(null, word);
    if (isThinLockOf(thread, status)) {
      int next =
          (status & Status.HOLDS_MASK) != 0 ? status - Status.ONE_HOLD : status & Status.AGE_MASK;
      if (thread.compareAndSetInt(word, status, next)) return true;
      status = UNSAFE.getIntVolatile(null, word); // A contender has inflated it.
    }
    return isInflated(status) && monitorOf(thread, status).tryExit(thread.id());
  }

  public static void exit(GuestThread thread, @Ref int object) {
    if (!tryExit(thread, object)) throw notOwner(thread);
  }

  /** Holds an object's lock until the region is closed. */
  public static Region holding(GuestThread thread, Handle object) {
    enter(thread, object.nonNull());
    return () -> tryExit(thread, object.ref());
  }

  /** Whether nobody holds the object's lock, waits for it or waits on it. */
  public static boolean isUnused(GuestThread thread, @Ref int object) {
    int status = thread.memory.getIntVolatile(statusAddress(object));
    return (status & Status.TAG_MASK) == Status.UNLOCKED;
  }

  public static boolean isHeld(GuestThread thread, @Ref int object) {
    int status = thread.memory.getIntVolatile(statusAddress(object));
    return isInflated(status)
        ? monitorOf(thread, status).ownerId() == thread.id()
        : isThinLockOf(thread, status);
  }

  /** {@code Object.wait}; the time may be {@link Waiting#FOREVER}. */
  public static void await(GuestThread thread, Handle object, long nanos) {
    if (!isHeld(thread, object.nonNull())) throw notOwner(thread);
    ThreadDebugger debugger = thread.debugger;
    if (debugger != null) {
      long millis = nanos == Waiting.FOREVER ? 0 : TimeUnit.NANOSECONDS.toMillis(nanos);
      debugger.using(ThreadDebugger.MonitorUse.WAITING, object.ref(), millis);
    }
    boolean timedOut = inflate(thread, object.ref()).await(thread, nanos);
    if (debugger != null)
      debugger.using(ThreadDebugger.MonitorUse.WAITED, object.ref(), timedOut ? 1 : 0);
  }

  /** {@code Object.notify} and {@code notifyAll}. */
  public static void wake(GuestThread thread, @Ref int object, boolean all) {
    if (!isHeld(thread, object)) throw notOwner(thread);
    int status = thread.memory.getIntVolatile(statusAddress(object));
    if (isInflated(status)) monitorOf(thread, status).wake(all);
  }

  /** Never blocks or collects. Zero for null. */
  public static int identityHash(ThreadContext thread, @Ref int object) {
    int status = UNSAFE.getInt(null, thread.pointer(object) + Layout.STATUS);
    int hash = Status.payload(status);
    return (status & Status.TAG_MASK) == Status.UNLOCKED && hash != 0
        ? hash
        : assignHash((GuestThread) thread, object);
  }

  private static int assignHash(GuestThread thread, @Ref int object) {
    if (object == 0) return 0;
    int status = thread.memory.getIntVolatile(statusAddress(object));
    if ((status & Status.TAG_MASK) == Status.UNLOCKED) {
      int hash = Status.payload(status) != 0 ? Status.payload(status) : thread.nextHash();
      if (thread.memory.compareAndSetInt(
          statusAddress(object), status, Status.with(status, Status.UNLOCKED, hash))) return hash;
    }
    AtomicInteger hash = inflate(thread, object).hash;
    if (hash.get() == 0) hash.compareAndSet(0, thread.nextHash());
    return hash.get();
  }

  /** The monitor may be deflated again at the next safepoint. */
  public static Monitor inflate(GuestThread thread, @Ref int object) {
    Monitors monitors = thread.isolate().monitors();
    while (!thread.isolate().hasEnded()) {
      int status = thread.memory.getIntVolatile(statusAddress(object));
      if (isInflated(status)) return monitorOf(thread, status);
      Monitor monitor =
          (status & Status.TAG_MASK) == Status.THIN
              ? new Monitor(
                  object,
                  status >>> Status.OWNER_SHIFT,
                  Status.payload(status & Status.HOLDS_MASK),
                  0)
              : new Monitor(object, 0, 0, Status.payload(status));
      int index = monitors.add(monitor);
      if (monitors.crowded) thread.limit = 0; // Its next poll deflates.
      if (thread.memory.compareAndSetInt(
          statusAddress(object), status, Status.with(status, Status.INFLATED, index)))
        return monitor;
      monitors.remove(index);
    }
    throw new IsolateEndedError();
  }

  private static Monitor monitorOf(GuestThread thread, int status) {
    @Nullable Monitor[] monitors = thread.isolate().monitors().table;
    Monitor monitor =
        Status.payload(status) < monitors.length ? monitors[Status.payload(status)] : null;
    if (monitor == null)
      throw new CorruptGuestError("an object names a monitor that does not exist");
    return monitor;
  }

  private synchronized int add(Monitor monitor) {
    int index = lowestFree = used.nextClearBit(lowestFree);
    if (index == table.length) table = Arrays.copyOf(table, 2 * index);
    table[index] = monitor;
    used.set(index);
    if (++count > crowd) crowded = true;
    return index;
  }

  private synchronized void remove(int index) {
    table[index] = null;
    used.clear(index);
    lowestFree = Math.min(lowestFree, index);
    count--;
  }

  synchronized int count() {
    return count;
  }

  boolean isCrowded() {
    return crowded;
  }

  /**
   * Puts the hash back into the header of each object whose monitor nobody holds or waits for. The
   * world must be stopped.
   */
  public void deflateIdle(Isolate isolate) {
    assert isolate.safepoints().hasStoppedOthers();
    if (count == 0) return;
    // A thread that is not running can take a monitor, but only the one that it has named.
    Set<@Nullable Monitor> awaited = new HashSet<>();
    for (GuestThread thread : isolate.threads().all()) awaited.add(thread.awaitedMonitor);
    deflate(isolate.memory(), monitor -> !awaited.contains(monitor) && monitor.ownerId() == 0);
  }

  /** Forgets who waits. Only for an isolate whose threads hold no lock and will never go on. */
  void deflateForGood(Memory memory) {
    deflate(memory, _ -> true);
  }

  private void deflate(Memory memory, Predicate<Monitor> wanted) {
    for (int index = used.nextSetBit(0); index >= 0; index = used.nextSetBit(index + 1)) {
      Monitor monitor = Objects.requireNonNull(table[index]);
      if (!wanted.test(monitor)) continue;
      long word = statusAddress(monitor.object);
      memory.putInt(word, Status.with(memory.getInt(word), Status.UNLOCKED, monitor.hash.get()));
      remove(index);
    }
    crowd = Math.max(SMALLEST_CROWD, 2 * count);
    crowded = false;
  }

  /** Follows moved objects, and drops the monitors of dead ones. */
  void updateReferences(IntUnaryOperator update) {
    for (int index = used.nextSetBit(0); index >= 0; index = used.nextSetBit(index + 1)) {
      Monitor monitor = Objects.requireNonNull(table[index]);
      monitor.object = update.applyAsInt(monitor.object);
      if (monitor.object == 0) remove(index);
    }
  }

  private static long statusAddress(@Ref int object) {
    return Layout.address(object) + Layout.STATUS;
  }

  private static boolean isInflated(int status) {
    return (status & Status.TAG_MASK) == Status.INFLATED;
  }

  private static boolean isThinLockOf(GuestThread thread, int status) {
    return (status & ~(Status.AGE_MASK | Status.HOLDS_MASK)) == thread.thinLock;
  }

  public static GuestException notOwner(GuestThread thread) {
    return thread.raise(Exceptions.ILLEGAL_MONITOR_STATE, "current thread is not owner");
  }
}
