package dev.belljar.vm.host.stream;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.misc.Blocker;
import org.jspecify.annotations.Nullable;

/**
 * The system calls in which one isolate's threads may be blocked, and the way to get them out: a
 * signal whose handler does nothing, so that the call fails with {@code EINTR}.
 *
 * <p>A signal that comes just before its call is lost, so it is sent until the call is over.
 */
public final class BlockingCalls {
  /** {@code SIGRTMAX - 2}, which the JDK's channels use in the same way. */
  private static final int SIGNAL = 62;

  private static final long RESEND_NANOS = 100_000;

  private static final ThreadLocal<Long> OWN_PTHREAD =
      ThreadLocal.withInitial(Libc.PTHREAD_SELF::callSurely);

  /** One attempt at a system call. */
  public interface Attempt {
    long run() throws PosixException;
  }

  private static final class Call {
    final Thread thread = Thread.currentThread();
    long pthread;

    /** The call's place among those under way, or -1. The lock guards it. */
    int index = -1;

    volatile boolean interrupted;
  }

  private final List<Call> underWay = new ArrayList<>();
  private volatile boolean cancelled;

  /**
   * Fails with {@code ECANCELED} once the isolate has ended, and with {@code EINTR} if the guest
   * interrupts the call or is closing its subject.
   */
  public long run(@Nullable SystemDescriptor subject, Attempt attempt) throws PosixException {
    Call call = new Call();
    // A virtual thread holds its carrier meanwhile, so the host's scheduler needs another.
    boolean compensated = Blocker.begin();
    try {
      enter(call);
      while (true) {
        // These are read after the call is entered. Whoever sets one then looks for calls.
        checkNotCancelled();
        if (call.interrupted || (subject != null && subject.closing))
          throw new PosixException(Errno.EINTR);
        try {
          return attempt.run();
        } catch (PosixException e) {
          if (e.errno() != Errno.EINTR) throw e;
        }
      }
    } finally {
      leave(call);
      Blocker.end(compensated);
    }
  }

  /** A long series of short calls asks this between them. */
  public void checkNotCancelled() throws PosixException {
    if (cancelled) throw new PosixException(Errno.ECANCELED);
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Returns once the thread has left the call that it is in, if it is in one. */
  public void interrupt(Thread thread) {
    for (Call call : all()) if (call.thread == thread) interrupt(List.of(call));
  }

  /** Ends all calls, and makes later ones fail. */
  public void cancel() {
    cancelled = true;
    interrupt(all());
  }

  private void interrupt(List<Call> calls) {
    for (Call call : calls) call.interrupted = true;
    while (signal(calls)) LockSupport.parkNanos(RESEND_NANOS);
  }

  /** Returns whether any was still under way. The lock keeps its thread from ending meanwhile. */
  private synchronized boolean signal(List<Call> calls) {
    boolean any = false;
    for (Call call : calls) {
      if (call.index < 0) continue;
      Libc.PTHREAD_KILL.callSurely(call.pthread, Handler.INSTALLED);
      any = true;
    }
    return any;
  }

  private synchronized void enter(Call call) throws PosixException {
    // A virtual thread may have another carrier for each call.
    call.pthread =
        call.thread.isVirtual() ? Libc.PTHREAD_SELF.callDirectly(0, 0, 0, 0) : OWN_PTHREAD.get();
    underWay.add(call);
    call.index = underWay.size() - 1;
  }

  private synchronized void leave(Call call) {
    if (call.index < 0) return;
    Call last = underWay.removeLast();
    if (last != call) {
      underWay.set(call.index, last);
      last.index = call.index;
    }
    call.index = -1;
  }

  private synchronized List<Call> all() {
    return new ArrayList<>(underWay);
  }

  /** Installs the handler when the first signal is sent. */
  private static final class Handler {
    private static final int SIGACTION_WORDS = 19;
    static final int INSTALLED = install();

    /** Any harmless function will do. Without {@code SA_RESTART}, the call is not resumed. */
    private static int install() {
      long[] action = new long[SIGACTION_WORDS];
      action[0] = Libc.GETPID.pointer();
      Libc.SIGACTION.callSurely(SIGNAL, action, 0);
      return SIGNAL;
    }
  }
}
