package dev.belljar;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * One interface over many isolates. Each call has an isolate to itself, so a call that passes a
 * limit or is interrupted disturbs no other. An isolate that has ended is replaced.
 *
 * @param <T> the interface
 */
public final class Pool<T> implements AutoCloseable {
  /** What happens to an isolate after a call. */
  public enum Reuse {
    /**
     * It is closed, so no call sees what another has left. Handles, streams and unfinished futures
     * in a result end with it.
     */
    NEVER,
    /** It serves further calls, with the state that it has. */
    UNTIL_ENDED
  }

  private record Member(Isolate isolate, Object target) {}

  private final IsolateFactory factory;
  private final Settings settings;
  private final Class<T> type;
  private final String className;
  private final Reuse reuse;
  private final Semaphore places;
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
    places = new Semaphore(size, true);
    // The first isolate shows at once whether the class and the interface can work.
    idle.push(newMember());
    InvocationHandler handler = this::invoke;
    proxy =
        type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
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
    try {
      places.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The thread was interrupted while it waited for an isolate");
    }
    try {
      return invokeOn(take(), method, arguments);
    } finally {
      places.release();
    }
  }

  private @Nullable Object invokeOn(
      Member member, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    try {
      return Proxy.getInvocationHandler(member.target).invoke(member.target, method, arguments);
    } finally {
      if (reuse == Reuse.NEVER || member.isolate.inVm().hasEnded()) discard(member.isolate);
      else idle.push(member);
    }
  }

  private Member take() {
    for (Member member = idle.poll(); member != null; member = idle.poll()) {
      if (!member.isolate.inVm().hasEnded()) return member;
      discard(member.isolate);
    }
    return newMember();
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
