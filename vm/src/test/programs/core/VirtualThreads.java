// stress: 3000
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads block, lock, get interrupted and carry scoped values. */
public class VirtualThreads {
  static final ScopedValue<Integer> TASK = ScopedValue.newInstance();
  static int total;

  /** Many have yet to run when they are unparked, interrupted or moved, and follow each other. */
  static void crowd() throws InterruptedException {
    ThreadLocal<Integer> own = new ThreadLocal<>();
    LongAdder clean = new LongAdder();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 900; i++) {
      int kind = i % 3;
      Thread thread =
          Thread.startVirtualThread(
              () -> {
                if (own.get() == null && !TASK.isBound()) clean.increment();
                own.set(kind);
                if (kind < 2) LockSupport.park();
                else Thread.currentThread().interrupt();
              });
      if (kind == 0) LockSupport.unpark(thread);
      if (kind == 1) thread.interrupt();
      threads.add(thread);
    }
    System.gc();
    for (Thread each : threads) each.join();
    System.out.println(clean + " " + threads.stream().map(Thread::getState).distinct().toList());
  }

  public static void main(String[] args) throws Exception {
    crowd();
    Thread.ofVirtual()
        .name("virtual-", 7)
        .start(
            () -> {
              Thread self = Thread.currentThread();
              System.out.println(
                  List.of(
                      self.getName(),
                      self.isVirtual(),
                      self.isDaemon(),
                      self.getPriority(),
                      self.getThreadGroup().getName()));
            })
        .join();
    CountDownLatch allStarted = new CountDownLatch(100);
    List<Future<Integer>> results = new ArrayList<>();
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 100; i++) {
        int task = i;
        results.add(
            executor.submit(
                () ->
                    ScopedValue.where(TASK, task)
                        .call(
                            () -> {
                              allStarted.countDown();
                              allStarted.await();
                              synchronized (VirtualThreads.class) {
                                Thread.yield();
                                total += TASK.get();
                              }
                              Thread.sleep(2);
                              return TASK.get() * 2;
                            })));
      }
    }
    System.out.println(total + " " + results.stream().mapToInt(Future::resultNow).sum());
    Thread sleeper =
        Thread.startVirtualThread(
            () -> {
              try {
                Thread.sleep(Duration.ofHours(1));
              } catch (InterruptedException e) {
                System.out.println("interrupted");
              }
            });
    while (sleeper.getState() != Thread.State.TIMED_WAITING) Thread.yield();
    sleeper.interrupt();
    sleeper.join();
    System.out.println(sleeper.getState());
    Thread.ofVirtual()
        .uncaughtExceptionHandler((thread, thrown) -> System.out.println(thrown))
        .start(
            () -> {
              throw new IllegalStateException("uncaught");
            })
        .join();
    Thread.startVirtualThread(
        () -> {
          while (true) LockSupport.park();
        });
  }
}
