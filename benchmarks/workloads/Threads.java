import java.util.List;
import java.util.Map;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;

/** Locks, atomics and queues, mostly on two threads. */
public final class Threads {
  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "uncontended",
            Threads::uncontended,
            "monitors",
            Threads::monitors,
            "locks",
            Threads::locks,
            "atomics",
            Threads::atomics,
            "sharedmap",
            Threads::sharedMap,
            "queue",
            Threads::queue,
            "virtual",
            Threads::virtual));
  }

  static void onTwoThreads(int steps, IntConsumer step) throws InterruptedException {
    Runnable loop =
        () -> {
          for (int i = 0; i < steps; i++) step.accept(i);
        };
    Thread other = Thread.ofPlatform().start(loop);
    loop.run();
    other.join();
  }

  static long uncontended() {
    Vector<StringBuffer> buffers = new Vector<>(List.of(new StringBuffer(), new StringBuffer()));
    for (int i = 0; i < 500_000; i++) buffers.get(i & 1).append((char) ('a' + i % 26));
    return buffers.toString().hashCode();
  }

  static long monitors() throws InterruptedException {
    long[] total = {0};
    onTwoThreads(
        300_000,
        i -> {
          synchronized (total) {
            total[0] += i;
          }
        });
    return total[0];
  }

  static long locks() throws InterruptedException {
    long[] total = {0};
    Lock lock = new ReentrantLock();
    onTwoThreads(
        300_000,
        i -> {
          lock.lock();
          try {
            total[0] += i;
          } finally {
            lock.unlock();
          }
        });
    return total[0];
  }

  static long atomics() throws InterruptedException {
    AtomicLong total = new AtomicLong();
    LongAdder adder = new LongAdder();
    onTwoThreads(
        500_000,
        i -> {
          total.addAndGet(i);
          adder.increment();
        });
    return total.get() + adder.sum();
  }

  static long sharedMap() throws InterruptedException {
    Map<Integer, Integer> counts = new ConcurrentHashMap<>();
    onTwoThreads(200_000, i -> counts.merge(i * 31 % 20_011, 1, Integer::sum));
    return counts.hashCode();
  }

  /** Many virtual threads, which are all alive at once. */
  static long virtual() throws InterruptedException {
    LongAdder total = new LongAdder();
    CountDownLatch gate = new CountDownLatch(1);
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 100_000; i++) {
        int share = i;
        executor.submit(
            () -> {
              gate.await();
              total.add(share);
              return null;
            });
      }
      gate.countDown();
    }
    return total.sum();
  }

  static long queue() throws InterruptedException {
    int items = 100_000;
    BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1024);
    new Thread(
            new FutureTask<>(
                () -> {
                  for (int i = 0; i < items; i++) queue.put(i);
                  return null;
                }))
        .start();
    long sum = 0;
    for (int i = 0; i < items; i++) sum += queue.take();
    return sum;
  }
}
