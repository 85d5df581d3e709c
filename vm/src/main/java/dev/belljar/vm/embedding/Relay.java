package dev.belljar.vm.embedding;

import dev.belljar.vm.runtime.Carrier;
import dev.belljar.vm.runtime.GuestThread;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets two host threads run one guest thread in turns: the embedder's, whose stack is small, and a
 * carrier, whose stack has room for all of the guest's. The one that waits for a result runs what
 * the other sends back meanwhile.
 */
final class Relay {
  private static final long LINGER_SECONDS = 1;

  private sealed interface Message {}

  private record Task(Supplier<?> body) implements Message {}

  private record Reply(@Nullable Object value, @Nullable Throwable thrown) implements Message {}

  private final GuestThread guest;
  private final BlockingQueue<Message> forCarrier = new LinkedBlockingQueue<>();
  private final BlockingQueue<Message> forCaller = new LinkedBlockingQueue<>();
  private volatile @Nullable Carrier carrier;

  /** The nanoseconds of the carriers that have retired. Guarded by this. */
  private long retiredCpu;

  Relay(GuestThread guest) {
    this.guest = guest;
  }

  /** Null unless one was needed lately. */
  @Nullable Carrier carrier() {
    return carrier;
  }

  /** The nanoseconds that its carriers have worked for the guest. */
  synchronized long cpuTime() {
    Carrier current = carrier;
    return retiredCpu + (current == null ? 0 : guest.isolate().meter().chargedTo(current));
  }

  /** Runs the body on whichever of the two threads is not the current one. */
  @SuppressWarnings({"unchecked", "NullAway"}) // The reply holds what the body returned.
  <T> T onOtherThread(Supplier<T> body) {
    boolean onCarrier = Thread.currentThread() == carrier;
    if (onCarrier) forCaller.add(new Task(body));
    else sendToCarrier(new Task(body));
    while (true) {
      Message message = take(onCarrier ? forCarrier : forCaller);
      if (message instanceof Reply reply) {
        if (reply.thrown() instanceof Error error) throw error;
        if (reply.thrown() instanceof RuntimeException exception) throw exception;
        return (T) reply.value();
      }
      (onCarrier ? forCaller : forCarrier).add(run((Task) message));
    }
  }

  private synchronized void sendToCarrier(Task task) {
    if (carrier == null) {
      Carrier started = new Carrier(guest, this::serve);
      started.start();
      carrier = started;
    }
    forCarrier.add(task);
  }

  private void serve() {
    do {
      try {
        if (forCarrier.poll(LINGER_SECONDS, TimeUnit.SECONDS) instanceof Task task)
          forCaller.add(run(task));
        else if (retire()) return;
      } catch (InterruptedException isolateEnded) {
        // Whether there is still a task to unwind is decided below.
      }
    } while (!guest.isolate().hasEnded() || !retire());
  }

  private synchronized boolean retire() {
    if (!forCarrier.isEmpty()) return false;
    retiredCpu = cpuTime();
    carrier = null;
    return true;
  }

  private static Reply run(Task task) {
    try {
      return new Reply(task.body().get(), null);
    } catch (RuntimeException | Error thrown) {
      return new Reply(null, thrown);
    }
  }

  private Message take(BlockingQueue<Message> queue) {
    while (true) {
      try {
        return queue.take();
      } catch (InterruptedException e) {
        guest.noteInterrupt();
      }
    }
  }
}
