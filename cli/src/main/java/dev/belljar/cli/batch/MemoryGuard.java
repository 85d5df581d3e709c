package dev.belljar.cli.batch;

import dev.belljar.Footprint;
import dev.belljar.Isolate;
import java.io.UncheckedIOException;
import java.util.Comparator;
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
final class MemoryGuard implements AutoCloseable {
  private static final long LEAST_ROOM = 96 << 20;

  /** About the most that one processor can touch for the first time. */
  private static final long BYTES_PER_MILLISECOND = 4 << 20;

  private static final long SHORTEST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 100;

  /** A running job. Close it once its isolate is closed. */
  final class Ward implements AutoCloseable {
    private final Isolate isolate;
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile @Nullable String shortage;

    private Ward(Isolate isolate) {
      this.isolate = isolate;
    }

    /** Null unless the guard has killed the job. */
    @Nullable String shortage() {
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

  Ward watch(Isolate isolate) {
    Ward ward = new Ward(isolate);
    wards.add(ward);
    return ward;
  }

  private void run() {
    long growth = BYTES_PER_MILLISECOND * Runtime.getRuntime().availableProcessors();
    for (long spare = 0; ; ) {
      try {
        Thread.sleep(Math.clamp(spare / growth, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS));
        spare = machine.room() - LEAST_ROOM;
        if (wards.isEmpty()) spare = Math.max(spare, LEAST_ROOM);
        else if (spare < 0) killLargest(Footprint::nativeBytes, "the machine ran out of memory");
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
    if (heapIsFull()) killLargest(Footprint::hostHeapBytes, "the host's heap ran out of memory");
  }

  private boolean heapIsFull() {
    System.gc();
    return machine.heapWasFull();
  }

  private void killLargest(ToLongFunction<Footprint> size, String shortage)
      throws InterruptedException {
    Ward largest =
        wards.stream()
            .max(Comparator.comparingLong(ward -> size.applyAsLong(ward.isolate.footprint())))
            .orElse(null);
    if (largest == null) return;
    largest.shortage = shortage + ", and this job held the most";
    largest.isolate.kill();
    largest.released.await();
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
