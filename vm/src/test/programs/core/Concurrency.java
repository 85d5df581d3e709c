import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** java.util.concurrent under contention, with results that do not depend on the schedule. */
public class Concurrency {
  static final int THREADS = 4;
  volatile int updated;
  long guarded;

  static class Fibonacci extends RecursiveTask<Integer> {
    final int n;

    Fibonacci(int n) {
      this.n = n;
    }

    @Override
    protected Integer compute() {
      if (n < 2) return n;
      ForkJoinTask<Integer> first = new Fibonacci(n - 1).fork();
      return new Fibonacci(n - 2).compute() + first.join();
    }
  }

  public static void main(String[] args) throws Exception {
    Concurrency state = new Concurrency();
    AtomicIntegerFieldUpdater<Concurrency> updater =
        AtomicIntegerFieldUpdater.newUpdater(Concurrency.class, "updated");
    AtomicLong atomic = new AtomicLong();
    AtomicIntegerArray cells = new AtomicIntegerArray(3);
    AtomicReference<BigInteger> boxed = new AtomicReference<>(BigInteger.ZERO);
    LongAdder adder = new LongAdder();
    Map<Integer, Integer> hashed = new ConcurrentHashMap<>(),
        sorted = new ConcurrentSkipListMap<>();
    Queue<Integer> queue = new ConcurrentLinkedQueue<>();
    ReadWriteLock lock = new ReentrantReadWriteLock();
    CyclicBarrier barrier =
        new CyclicBarrier(THREADS, () -> System.out.println("barrier at " + atomic.get()));
    try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
      Callable<Object> work =
          () -> {
            for (int i = 0; i < 4000; i++) {
              if (i % 1000 == 0) barrier.await();
              atomic.addAndGet(1L << 32);
              cells.incrementAndGet(i % 3);
              adder.add(i);
              updater.incrementAndGet(state);
              boxed.updateAndGet(BigInteger.TWO::add);
              hashed.merge(i % 500, 1, Integer::sum);
              sorted.merge(i % 5, 1, Integer::sum);
              queue.add(i);
              lock.writeLock().lock();
              try {
                state.guarded++;
              } finally {
                lock.writeLock().unlock();
              }
            }
            return null;
          };
      for (Future<Object> future : pool.invokeAll(Collections.nCopies(THREADS, work))) future.get();
      System.out.println(
          List.of(
              atomic,
              cells,
              adder,
              state.updated,
              boxed,
              hashed.hashCode(),
              sorted,
              queue.size(),
              state.guarded));
      show("failed task", () -> pool.submit(() -> 1 / args.length).get());
      SynchronousQueue<String> handOver = new SynchronousQueue<>();
      Future<String> taken = pool.submit(handOver::take);
      handOver.put("handed over");
      show("rendezvous", taken::get);
      Exchanger<String> exchanger = new Exchanger<>();
      Future<String> other = pool.submit(() -> exchanger.exchange("theirs"));
      show("exchange", () -> exchanger.exchange("mine") + " " + other.get());
    }
    show("fork and join", () -> new Fibonacci(18).invoke());
    show(
        "parallel stream",
        () ->
            LongStream.range(0, 50_000)
                .parallel()
                .filter(n -> n % 3 == 0)
                .boxed()
                .collect(Collectors.groupingBy(n -> n % 4, TreeMap::new, Collectors.counting())));
    show(
        "stages",
        () ->
            CompletableFuture.supplyAsync(() -> 6)
                .thenCombineAsync(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b)
                .thenApply(n -> n / args.length)
                .exceptionally(thrown -> -1)
                .get());
    show("timeout", () -> new CompletableFuture<>().orTimeout(5, TimeUnit.MILLISECONDS).get());
    try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
      show("scheduled", () -> timer.schedule(() -> "later", 5, TimeUnit.MILLISECONDS).get());
    }
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
