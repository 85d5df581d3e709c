// stress: 2000
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A thread that has been locking alone is joined by others, again and again, and no count is lost.
 */
public class LocksAloneAndShared {
  static final Object LOCK = new Object();
  static final AtomicInteger INTS = new AtomicInteger();
  static final AtomicLong LONGS = new AtomicLong();
  static long guarded;
  static Object garbage;

  static void count(int times) {
    for (int i = 0; i < times; i++) {
      synchronized (LOCK) {
        guarded++;
      }
      INTS.updateAndGet(value -> value + 1);
      LONGS.updateAndGet(value -> value + 1);
      garbage = new long[8];
    }
  }

  public static void main(String[] args) throws Exception {
    Thread[] visitors = new Thread[2];
    for (int i = 0; i < visitors.length; i++) {
      visitors[i] =
          Thread.ofPlatform()
              .start(
                  () -> {
                    for (int visit = 0; visit < 8; visit++) {
                      java.util.concurrent.locks.LockSupport.parkNanos(25_000_000);
                      count(2000);
                    }
                  });
    }
    long own = 0;
    for (; visitors[0].isAlive() || visitors[1].isAlive(); own += 100) count(100);
    System.out.println((guarded - own) + " " + (INTS.get() - own) + " " + (LONGS.get() - own));
  }
}
