// flags: -XX:-OmitStackTraceInFastThrow

import java.io.IOException;
import java.util.Arrays;

/**
 * Compiled code throws at the right point, with earlier effects done and inlined frames in the
 * trace.
 */
public class HotExceptions {
  static int effects;

  record Cell(int value) {}

  static int leaf(int[] data, int index, int divisor, Cell cell) {
    effects++;
    int loaded = data[index];
    effects++;
    int quotient = loaded / divisor;
    effects++;
    return quotient + cell.value;
  }

  static int middle(int[] data, int index, int divisor, Cell cell) {
    return leaf(data, index, divisor, cell) + 1;
  }

  static synchronized int outer(int[] data, int index, int divisor, Cell cell) {
    try {
      return middle(data, index, divisor, cell);
    } finally {
      effects += 10;
    }
  }

  static void fill(int[] data, int from, int to, int step) {
    for (int i = from; i != to; i += step) data[i] = i + effects;
  }

  static int thrower(int n) throws IOException {
    if (n % 7 == 0) throw new IOException();
    if (n % 11 == 0) throw new IllegalStateException();
    return n;
  }

  static void report(Runnable action) {
    effects = 0;
    try {
      action.run();
    } catch (RuntimeException e) {
      e.printStackTrace(System.out);
    }
    System.out.println("effects " + effects + ", locked " + Thread.holdsLock(HotExceptions.class));
  }

  public static void main(String[] args) {
    int[] data = new int[16];
    Cell cell = new Cell(5);
    long sum = 0;
    for (int i = 0; i < 100_000; i++) {
      fill(data, 0, 16, 1);
      sum += outer(data, i & 15, 3, cell);
    }
    System.out.println(sum);
    report(() -> outer(null, 0, 1, cell));
    report(() -> outer(data, 16, 1, cell));
    report(() -> outer(data, 0, 0, cell));
    report(() -> outer(data, 0, 1, null));
    report(() -> fill(null, 0, 0, 1));
    report(() -> fill(data, 10, 20, 1));
    report(() -> fill(data, 3, -5, -1));
    report(() -> fill(data, 5, 0, Integer.MAX_VALUE));
    System.out.println(Arrays.toString(data));
    int checked = 0, unchecked = 0, finished = 0;
    for (int i = 0; i < 40_000; i++) {
      try {
        try {
          sum += thrower(i) + data[i % 17];
        } catch (IOException e) {
          checked++;
        } finally {
          finished++;
        }
      } catch (RuntimeException e) {
        unchecked++;
      }
    }
    System.out.println(sum + " " + checked + " " + unchecked + " " + finished);
  }
}
