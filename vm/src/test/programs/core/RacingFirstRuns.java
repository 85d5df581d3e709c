import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** Two threads run a method for the first time together, so each sees the other link it. */
public class RacingFirstRuns {
  static final int COPIES = 300;

  public static class Sums implements IntSupplier {
    int a = 1, b = 2, c = 3, d = 5;

    public int getAsInt() {
      int x = 7, y = 11, sum = 0;
      sum += a * b + c * d + a * c + b * d + a * d + b * c + Math.max(x, y) + x * a + y * b;
      sum += d * c + b * a + d * b + c * a + c * b + d * a + Math.min(x, y) + y * c + x * d;
      sum ^= a * a + b * b + c * c + d * d + a * b * c * d + Math.max(sum, y) + x * b + y * a;
      sum -= b * d + a * c + c * d + a * b + b * c + a * d + Math.min(sum, x) + y * d + x * c;
      return sum;
    }
  }

  public static void main(String[] args) throws Exception {
    byte[] bytes;
    try (InputStream in = RacingFirstRuns.class.getResourceAsStream("RacingFirstRuns$Sums.class")) {
      bytes = in.readAllBytes();
    }
    List<IntSupplier> copies = new ArrayList<>();
    for (int i = 0; i < COPIES; i++) {
      Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      copies.add((IntSupplier) copy.getConstructor().newInstance());
    }
    var results = new ConcurrentSkipListSet<Integer>();
    AtomicInteger arrivals = new AtomicInteger();
    Runnable racer =
        () -> {
          for (int i = 0; i < COPIES; i++) {
            IntSupplier copy = copies.get(i);
            arrivals.incrementAndGet();
            while (arrivals.get() < 2 * (i + 1)) Thread.yield();
            try {
              results.add(copy.getAsInt());
            } catch (NullPointerException e) {
              results.add(-1);
            }
          }
        };
    Thread other = new Thread(racer);
    other.start();
    racer.run();
    other.join();
    System.out.println(results);
  }
}
