import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads block, lock, get interrupted and carry scoped values. */
public class VirtualThreads {
  static final ScopedValue<Integer> TASK = ScopedValue.newInstance();
  static int total;

  public static void main(String[] args) throws Exception {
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
