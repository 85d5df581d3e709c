import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** An interrupt before and during each kind of blocking, and the permit of park. */
public class Interrupts {
  interface Blocking {
    void block() throws InterruptedException;
  }

  static void attempt(String label, Blocking blocking) {
    String result = "returned";
    try {
      blocking.block();
    } catch (InterruptedException e) {
      result = e.toString();
    }
    System.out.println(label + ": " + result + ", flag " + Thread.interrupted());
  }

  static void interrupt(String label, Blocking blocking) throws InterruptedException {
    Thread.currentThread().interrupt();
    attempt(label + " before", blocking);
    Thread victim = Thread.ofPlatform().start(() -> attempt(label + " during", blocking));
    while (victim.getState() != Thread.State.WAITING
        && victim.getState() != Thread.State.TIMED_WAITING) Thread.yield();
    victim.interrupt();
    victim.join();
  }

  public static void main(String[] args) throws Exception {
    Object lock = new Object();
    Thread main = Thread.currentThread();
    ReentrantLock reentrant = new ReentrantLock();
    interrupt("sleep", () -> Thread.sleep(600_000));
    interrupt(
        "wait",
        () -> {
          synchronized (lock) {
            lock.wait();
          }
        });
    interrupt(
        "timed wait",
        () -> {
          synchronized (lock) {
            lock.wait(600_000);
          }
        });
    interrupt("join", main::join);
    interrupt(
        "park",
        () -> {
          do LockSupport.park();
          while (!Thread.currentThread().isInterrupted());
        });
    interrupt("queue", () -> new LinkedBlockingQueue<>().take());
    interrupt("semaphore", () -> new Semaphore(0).tryAcquire(1, TimeUnit.HOURS));
    interrupt(
        "condition",
        () -> {
          reentrant.lock();
          try {
            reentrant.newCondition().await();
          } finally {
            reentrant.unlock();
          }
        });

    Thread blocked;
    synchronized (lock) {
      blocked =
          Thread.ofPlatform()
              .start(
                  () ->
                      attempt(
                          "monitor entry",
                          () -> {
                            synchronized (lock) {
                              lock.notify();
                            }
                          }));
      while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
      blocked.interrupt();
    }
    blocked.join();
    Thread unstarted =
        new Thread(() -> attempt("interrupted before its start", () -> Thread.sleep(600_000)));
    unstarted.interrupt();
    unstarted.start();
    unstarted.join();
    LockSupport.unpark(main);
    attempt(
        "permit survives a sleep",
        () -> {
          Thread.sleep(1);
          LockSupport.park();
        });
    attempt("past deadline", () -> LockSupport.parkUntil(1));
    long start = System.nanoTime();
    Thread.sleep(20);
    System.out.println("slept long enough: " + (System.nanoTime() - start >= 20_000_000));
  }
}
