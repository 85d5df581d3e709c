package dev.belljar;

import dev.belljar.internal.calls.Bridge;
import dev.belljar.internal.calls.Lease;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One interface over many isolates. Each call has an isolate to itself, so a call that passes a
 * limit or is interrupted disturbs no other. An isolate that has ended is replaced.
 *
 * <p>A call that returns a stream, an iterator or a future keeps its isolate until that is closed,
 * exhausted or complete. Cancelling such a future ends the isolate. So does leaving the result
 * unused for {@link Limits#time}, once another call waits.
 *
 * @param <T> the interface
 */
public final class Pool<T> implements AutoCloseable {
  /** What happens to an isolate after a call. */
  public enum Reuse {
    /** It is closed, so no call sees what another has left. Results cannot hold handles. */
    NEVER,
    /**
     * It serves further calls with the state that it has, unless its heap was full. A handle in a
     * result shares the isolate with those calls.
     */
    UNTIL_ENDED
  }

  private static final long RECLAIM_MILLIS = 100;

  private record Member(Isolate isolate, Object target) {}

  private final IsolateFactory factory;
  private final Settings settings;
  private final Class<T> type;
  private final String className;
  private final Reuse reuse;
  private final Semaphore places;

  /** Calls get their places in the order in which they get this lock. */
  private final Lock queue = new ReentrantLock(true);

  /** The declared results of the methods that the guest runs. */
  private final Map<Method, Class<?>> results = new HashMap<>();

  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private final Deque<Member> idle = new ConcurrentLinkedDeque<>();
  private final Set<Isolate> open = ConcurrentHashMap.newKeySet();
  private final T proxy;
  private volatile boolean closed;

  Pool(
      IsolateFactory factory,
      Settings settings,
      Class<T> type,
      String className,
      int size,
      Reuse reuse) {
    if (size < 1) throw new IllegalArgumentException("A pool cannot have " + size + " isolates");
    this.factory = factory;
    this.settings = settings;
    this.type = type;
    this.className = className;
    this.reuse = reuse;
    places = new Semaphore(size);
    // The first isolate shows at once whether the class and the interface can work.
    Member first = newMember();
    idle.push(first);
    for (Method method : type.getMethods()) noteResult(first, method);
    InvocationHandler handler = this::invoke;
    proxy =
        type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private void noteResult(Member member, Method method) {
    Bridge.Returned result = member.isolate.bridge().resultOf(member.target, method);
    // A method such as Predicate.negate must build on the pool, and not on one of its isolates.
    boolean isJdksDefault =
        method.isDefault() && method.getDeclaringClass().getClassLoader() == null;
    if (result == null || (result.hasHandles() && isJdksDefault)) return;
    if (result.hasHandles() && reuse == Reuse.NEVER) {
      close();
      throw new IllegalArgumentException(
          "The result of %s.%s has handles, which would end with the call's isolate: return values, or use Reuse.UNTIL_ENDED"
              .formatted(type.getName(), method.getName()));
    }
    results.put(method, result.type());
  }

  /** {@return the interface} A call waits while all isolates are busy. */
  public T get() {
    return proxy;
  }

  private @Nullable Object invoke(
      Object self, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    if (method.getDeclaringClass() == Object.class)
      return switch (method.getName()) {
        case "equals" -> arguments != null && self == arguments[0];
        case "hashCode" -> System.identityHashCode(self);
        default -> "a pool of " + className;
      };
    Class<?> result = results.get(method);
    if (result == null) return InvocationHandler.invokeDefault(self, method, arguments);
    Member member = take();
    Lease lease =
        new Lease(member.isolate.inVm(), Pool::showsFullHeap, ended -> giveBack(ended, member));
    leases.add(lease);
    try {
      return lease.keepFor(
          result,
          Proxy.getInvocationHandler(member.target).invoke(member.target, method, arguments));
    } catch (Throwable failure) {
      lease.end(failure);
      throw failure;
    }
  }

  private static boolean showsFullHeap(Throwable failure) {
    return failure instanceof GuestException thrown && thrown.isOutOfMemory();
  }

  private void awaitPlace() {
    try {
      queue.lockInterruptibly();
      try {
        while (!places.tryAcquire(RECLAIM_MILLIS, TimeUnit.MILLISECONDS))
          for (Lease lease : leases) lease.revokeIfIdle(settings.limits().time());
      } finally {
        queue.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The thread was interrupted while it waited for an isolate");
    }
  }

  private void giveBack(Lease lease, Member member) {
    leases.remove(lease);
    try {
      if (reuse == Reuse.NEVER || member.isolate.inVm().hasEnded()) discard(member.isolate);
      else idle.push(member);
    } finally {
      places.release();
    }
  }

  private Member take() {
    awaitPlace();
    try {
      for (Member member = idle.poll(); member != null; member = idle.poll()) {
        if (!member.isolate.inVm().hasEnded()) return member;
        discard(member.isolate);
      }
      return newMember();
    } catch (RuntimeException | Error e) {
      places.release();
      throw e;
    }
  }

  private Member newMember() {
    Isolate isolate = factory.open(settings);
    open.add(isolate);
    try {
      if (closed) throw new IllegalStateException("The pool is closed");
      return new Member(isolate, isolate.instantiate(type, className));
    } catch (RuntimeException | Error e) {
      discard(isolate);
      throw e;
    }
  }

  private void discard(Isolate isolate) {
    open.remove(isolate);
    isolate.close();
  }

  /** Closes all isolates, and so ends the calls that are under way. */
  @Override
  public void close() {
    closed = true;
    open.forEach(this::discard);
  }
}
