package dev.belljar.grading.room;

import dev.belljar.Isolate;
import dev.belljar.Limits;
import dev.belljar.Usage.Footprint;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Kills the largest job when memory is about to run out, before the kernel kills the whole batch.
 * Admission leaves that possible: it does not count on every job filling all of its stacks and its
 * room for classes, and it lets a job that is larger than the machine try alone.
 */
public final class MemoryGuard implements AutoCloseable {
  private static final long LEAST_ROOM = 96 << 20;

  /** About the most that one processor can touch for the first time. */
  private static final long BYTES_PER_MILLISECOND = 4 << 20;

  /**
   * A guest with many busy threads leaves the guard little of a processor. So if a job, beyond what
   * it was admitted with, could take all that is spare, the guard acts when this many more losses
   * like the one since its last look would leave no room.
   */
  private static final int FORESIGHT = 2;

  private static final long SHORTEST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 100;

  /** A running job. Close it once its isolate is closed. */
  public final class Ward implements AutoCloseable {
    private final Isolate isolate;
    private final long admitted;
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile @Nullable String shortage;

    private Ward(Isolate isolate, long admitted) {
      this.isolate = isolate;
      this.admitted = admitted;
    }

    private long excess() {
      return isolate.footprint().nativeBytes() - admitted;
    }

    /** Null unless the guard has killed the job. */
    public @Nullable String shortage() {
      return shortage;
    }

    @Override
    public void close() {
      wards.remove(this);
      released.countDown();
    }
  }

  private final Machine machine;
  private final Runnable dropCaches;
  private final Set<Ward> wards = ConcurrentHashMap.newKeySet();
  private final Thread thread;

  MemoryGuard(Machine machine, Runnable dropCaches) {
    this.machine = machine;
    this.dropCaches = dropCaches;
    thread = Thread.ofPlatform().name("belljar-memory-guard").daemon().start(this::run);
  }

  Ward watch(Isolate isolate, Limits limits) {
    Ward ward = new Ward(isolate, limits.footprint().nativeBytes());
    wards.add(ward);
    return ward;
  }

  private void run() {
    long growth = BYTES_PER_MILLISECOND * Runtime.getRuntime().availableProcessors();
    for (long spare = 0; ; ) {
      try {
        Thread.sleep(Math.clamp(spare / growth, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS));
        long before = spare;
        spare = machine.room() - LEAST_ROOM;
        // Found at every look, so that this code is loaded and linked before it has to be quick.
        Ward largest = largest(Footprint::nativeBytes);
        if (largest == null) continue;
        long margin = largest.excess() > spare ? FORESIGHT * Math.max(0, before - spare) : 0;
        if (spare < margin)
          kill(largest, "the machine ran out of memory, and this job held the most");
        else if (machine.heapWasFull()) relieveHeap();
      } catch (InterruptedException closed) {
        return;
      } catch (OutOfMemoryError | UncheckedIOException passing) {
        // The guard is needed most just when it has no memory or descriptor for one look.
      }
    }
  }

  private void relieveHeap() throws InterruptedException {
    if (!heapIsFull()) return;
    dropCaches.run();
    Ward largest = heapIsFull() ? largest(Footprint::hostHeapBytes) : null;
    if (largest != null)
      kill(largest, "the host's heap ran out of memory, and this job held the most");
  }

  private boolean heapIsFull() {
    System.gc();
    return machine.heapWasFull();
  }

  private @Nullable Ward largest(ToLongFunction<Footprint> size) {
    Ward largest = null;
    long most = -1;
    for (Ward ward : wards) {
      long bytes = size.applyAsLong(ward.isolate.footprint());
      if (bytes > most) largest = ward;
      most = Math.max(most, bytes);
    }
    return largest;
  }

  private static void kill(Ward ward, String shortage) throws InterruptedException {
    ward.shortage = shortage;
    ward.isolate.kill();
    ward.released.await();
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
