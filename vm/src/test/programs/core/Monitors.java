// stress: 2000

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Mutual exclusion, deep re-entry, wait and notify, and locks on objects that move. */
public class Monitors {
  static long staticCount;
  long count;
  Integer slot;

  static synchronized void countStatic() {
    staticCount++;
  }

  synchronized void count() {
    count++;
  }

  synchronized void put(int value) throws InterruptedException {
    while (slot != null) wait();
    slot = value;
    notifyAll();
  }

  synchronized int take() throws InterruptedException {
    while (slot == null) wait();
    int value = slot;
    slot = null;
    notifyAll();
    return value;
  }

  /** Waiting gives up all levels of the lock, and gets all of them back. */
  synchronized int nest(int depth) throws InterruptedException {
    if (depth > 0) return nest(depth - 1) + (Thread.holdsLock(this) ? 1 : 0);
    Thread.ofPlatform()
        .start(
            () -> {
              synchronized (this) {
                slot = 1;
                notify();
              }
            });
    return take();
  }

  static <T> List<T> inParallel(int threads, Callable<T> task) throws Exception {
    List<FutureTask<T>> futures = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      futures.add(new FutureTask<>(task));
      new Thread(futures.getLast()).start();
    }
    List<T> results = new ArrayList<>();
    for (FutureTask<T> future : futures) results.add(future.get());
    return results;
  }

  public static void main(String[] args) throws Exception {
    Monitors shared = new Monitors();
    int[] guarded = new int[1];
    inParallel(
        4,
        () -> {
          for (int i = 0; i < 20_000; i++) {
            shared.count();
            countStatic();
            synchronized (guarded) {
              guarded[0]++;
            }
          }
          return null;
        });
    System.out.println(shared.count + " " + staticCount + " " + guarded[0]);
    new Thread(
            new FutureTask<>(
                () -> {
                  for (int i = 0; i < 600; i++) shared.put(i);
                  return null;
                }))
        .start();
    System.out.println(
        inParallel(
                3,
                () -> {
                  int sum = 0;
                  for (int i = 0; i < 200; i++) sum += shared.take();
                  return sum;
                })
            .stream()
            .reduce(0, Integer::sum));
    show("nested", () -> List.of(new Monitors().nest(600), Thread.holdsLock(shared)));
    Object lock = new Object();
    show(
        "wait without the lock",
        () -> {
          lock.wait();
          return null;
        });
    show(
        "notify without the lock",
        () -> {
          lock.notify();
          return null;
        });
    show(
        "negative timeout",
        () -> {
          synchronized (lock) {
            lock.wait(-1);
          }
          return null;
        });
    show(
        "timeout",
        () -> {
          synchronized (lock) {
            lock.notifyAll();
            lock.wait(2, 500);
            return Thread.holdsLock(lock);
          }
        });
    Object hashedFirst = new Object(), lockedFirst = new Object();
    int before = hashedFirst.hashCode(), during;
    synchronized (hashedFirst) {
      synchronized (lockedFirst) {
        during = lockedFirst.hashCode();
        System.gc();
        lockedFirst.wait(1);
        System.out.println(
            inParallel(
                    1,
                    () -> List.of(hashedFirst.hashCode() == before, Thread.holdsLock(hashedFirst)))
                + " "
                + Thread.holdsLock(hashedFirst));
      }
    }
    System.gc();
    System.out.println(
        (before == hashedFirst.hashCode()) + " " + (during == lockedFirst.hashCode()));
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
