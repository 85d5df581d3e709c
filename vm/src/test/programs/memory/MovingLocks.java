// flags: -Xmx32m
// stress: 3000
// Locks, waits and identity hashes survive while their objects move and their monitors come and go.
public class MovingLocks {
  static final int THREADS = 4;
  static Object garbage;

  static class Counter {
    int value;
  }

  static void nest(Object lock, int depth) {
    synchronized (lock) {
      if (depth == 0) System.gc();
      else nest(lock, depth - 1);
    }
  }

  public static void main(String[] args) throws Exception {
    Counter[] counters = new Counter[64];
    int[] hashes = new int[counters.length];
    for (int i = 0; i < counters.length; i++) hashes[i] = (counters[i] = new Counter()).hashCode();

    Thread[] threads = new Thread[THREADS];
    for (int t = 0; t < THREADS; t++) {
      threads[t] =
          new Thread(
              () -> {
                for (int step = 0; step < 20_000; step++) {
                  Counter counter = counters[step % counters.length];
                  synchronized (counter) {
                    int before = counter.value;
                    garbage = new byte[1000];
                    counter.value = before + 1;
                  }
                }
              });
      threads[t].start();
    }
    for (Thread thread : threads) thread.join();
    int total = 0;
    for (int i = 0; i < counters.length; i++) {
      if (counters[i].hashCode() != hashes[i]) throw new AssertionError("a hash changed");
      total += counters[i].value;
    }
    System.out.println(total);

    Counter signal = new Counter();
    Thread waiter =
        new Thread(
            () -> {
              synchronized (signal) {
                try {
                  while (signal.value == 0) signal.wait();
                } catch (InterruptedException e) {
                  throw new AssertionError(e);
                }
              }
            });
    waiter.start();
    while (waiter.getState() != Thread.State.WAITING) Thread.yield();
    System.gc();
    synchronized (signal) {
      signal.value = 1;
      System.gc();
      signal.notify();
    }
    waiter.join();
    System.out.println("woken");

    nest(signal, 300);
    System.out.println(Thread.holdsLock(signal));

    // Each of these needs a monitor of its own for a moment.
    for (int i = 0; i < 50_000; i++) {
      Object object = new Object();
      int hash;
      synchronized (object) {
        hash = object.hashCode();
      }
      if (object.hashCode() != hash) throw new AssertionError("a hash changed");
    }
  }
}
