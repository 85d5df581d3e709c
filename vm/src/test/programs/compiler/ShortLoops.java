// compiled: dot restless leaving throwing caught copied matrix
// stress: 200
import java.util.Arrays;

/** Loops that are unrolled, some of which run longer or shorter than their bounds suggest. */
public class ShortLoops {
  record Pair(int left, long right) {}

  static final String[] NAMES = {"a", "b", "c"};
  static final boolean[] FLAGS = {true, false};

  static double dot(int x, int rare) {
    double[] v = {x, 1, 2}, w = new double[3];
    for (int k = 0; k < v.length; k++) {
      w[k] = v[k] * 2;
      if (k == rare) return Arrays.hashCode(w);
    }
    return w[0] + w[2];
  }

  static int restless(int x) {
    int sum = 0;
    for (int k = 0; k <= 2; k++) {
      sum = sum * 3 + k;
      if (x-- > 0) k--;
    }
    return sum;
  }

  static int leaving(int x) {
    int sum = 0;
    outer:
    for (int round = 0; round < x % 5; round++) {
      for (int k = 0; k < 4; k++) {
        if (k + round == x % 7) continue outer;
        if (k * round == x % 11) break outer;
        if (k == x % 3) continue;
        sum += k + 1;
      }
      sum *= 2;
    }
    return sum;
  }

  static int throwing(int[] values) {
    int k = 0, sum = 0;
    try {
      for (; k < 4; k++) sum += 100 / values[k];
    } catch (RuntimeException e) {
      return k * 1000 + sum + e.getClass().getName().length();
    }
    return sum;
  }

  /** The handler needs objects that are not allocated, and one that changes between two faults. */
  static long caught(int x) {
    Pair pair = new Pair(x, x * 5L);
    Integer box = x + 500;
    int[] changing = {1};
    try {
      x = 100 / (x % 7);
      changing[0] = 2;
      return 100 / (x % 3) + pair.left();
    } catch (ArithmeticException e) {
      return pair.right() + box + changing[0] + e.getClass().getName().length();
    }
  }

  static String copied(int x) {
    Object[] names = NAMES.clone();
    boolean[] flags = FLAGS.clone();
    names[x % 3] = x % 50 == 0 ? (Object) x : "z";
    flags[x % 2] ^= true;
    NAMES[0] = x % 4 == 0 ? "a" : "y";
    return Arrays.toString(names) + flags[0] + flags[1] + FLAGS[0] + NAMES[1];
  }

  static int matrix(int rows, int columns) {
    long[][] numbers = new long[rows][columns];
    String[][][] texts = new String[rows][columns][];
    for (long[] row : numbers) if (row.length > 0) row[row.length - 1]++;
    return Arrays.deepHashCode(numbers) + Arrays.deepHashCode(texts);
  }

  public static void main(String[] args) {
    long hash = 0;
    for (int i = 0; i < 3000; i++) {
      hash = hash * 31 + (long) dot(i, i < 2900 ? -1 : i % 3) + restless(i % 6) + leaving(i);
      hash = hash * 31 + throwing(Arrays.copyOf(new int[] {1, i % 9, 3, i % 5}, 3 + i % 2));
      hash = hash * 31 + caught(i);
      try {
        hash += matrix(i % 13 - 1, i % 100 == 0 ? 900 : i % 17 - 1) + copied(i).hashCode();
      } catch (NegativeArraySizeException | ArrayStoreException e) {
        hash += e.getMessage().hashCode();
      }
    }
    System.out.println(hash);
  }
}
