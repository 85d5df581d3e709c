package dev.belljar.vm.gc.work;

import dev.belljar.vm.gc.Crew;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The workers of a collection: the calling thread, which is worker zero, and helpers from the
 * engine. Other isolates may keep a helper busy, so the work is never divided beforehand. Each
 * worker claims pieces, and one that comes too late is not waited for.
 */
public final class Gang {
  private static final int SPINS = 200;
  private static final int YIELDS = 400;
  private static final long NAP_NANOS = 50_000;

  private final Crew crew;
  private final int size;

  /** What a worker has thrown. The heap is then beyond repair, so this stays set. */
  private volatile @Nullable Throwable failure;

  public Gang(Crew crew, int size) {
    this.crew = crew;
    this.size = size;
  }

  public int size() {
    return size;
  }

  /** Whether two workers may race for an object. */
  public boolean isParallel() {
    return size > 1;
  }

  /** Gives each worker its number, and returns when all that began have finished. */
  public void run(IntConsumer work) {
    if (size == 1) {
      work.accept(0);
      return;
    }
    Job job = new Job(work);
    for (int i = 1; i < size; i++) crew.execute(job);
    job.perform(0);
    job.close();
    for (int tries = 0; job.helping > 0; tries++) idle(tries);
    checkWorkers();
  }

  /** Gives up if another worker has. Every wait for a worker must call this. */
  public void checkWorkers() {
    if (failure instanceof Error error) throw error;
    if (failure instanceof RuntimeException exception) throw exception;
  }

  /** Gives up if the isolate has ended. Only for work that leaves the objects as they are. */
  public void checkIsolate() {
    if (crew.hasEnded()) throw new CancellationException("the isolate has ended");
  }

  /** Waits a little, and the more politely the longer the wait has been. */
  public static void idle(int tries) {
    if (tries < SPINS) Thread.onSpinWait();
    else if (tries < YIELDS) Thread.yield();
    else LockSupport.parkNanos(NAP_NANOS);
  }

  private final class Job implements Runnable {
    /** Null once the job is closed, so that one which is still queued holds on to nothing. */
    private @Nullable IntConsumer work;

    private int joined;
    private volatile int helping;

    Job(IntConsumer work) {
      this.work = work;
    }

    @Override
    public void run() {
      int worker = join();
      if (worker == 0) return;
      perform(worker);
      leave();
    }

    void perform(int worker) {
      try {
        IntConsumer open = work;
        if (open != null) open.accept(worker);
      } catch (RuntimeException | Error thrown) {
        if (failure == null) failure = thrown;
      }
    }

    private synchronized int join() {
      if (work == null) return 0;
      helping++;
      return ++joined;
    }

    private synchronized void leave() {
      helping--;
    }

    synchronized void close() {
      work = null;
    }
  }
}
