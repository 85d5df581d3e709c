// compiled: add shift narrow scale total strided sometimes knapsack both mixed
// stress: 300
import java.util.Arrays;
import java.util.Random;

/** Loops whose stores are staged for vectorisation, on arrays that overlap or end too soon. */
public class VectorLoops {
  static void add(int[] to, int[] left, int[] right, int from, int count) {
    for (int i = from; i < count; i++) to[i] = left[i] * 3 + right[i];
  }

  static void shift(long[] to, int toStart, long[] from, int fromStart, int count) {
    for (int i = 0; i < count; i++) to[toStart + i] = from[fromStart + i] + 1;
  }

  static void narrow(byte[] to, byte[] from, int key) {
    for (int i = 1; i < to.length; i++) to[i] ^= (byte) (from[i - 1] + key);
  }

  static void scale(double[] to, double[] from, double factor) {
    for (int i = 0; i <= to.length - 2; i++) to[i] = Math.abs(from[i + 1] * factor - to[i]);
  }

  static long total(int[] values, int from, int to) {
    long sum = 0;
    for (int i = to - 1; i >= from; i--) sum = sum * 3 + values[i] - values[to - 1 - i];
    return sum;
  }

  static void strided(short[] pairs, int[] sums, int count) {
    for (int i = 0; i < count; i++) sums[i] += pairs[i << 1] * pairs[2 * i + 1];
  }

  static void knapsack(int[] best, int weight, int skip) {
    for (int i = best.length - 1 - skip; i >= skip; i--)
      best[i] = Math.max(best[i], best[i - weight] + 3);
  }

  static void both(int[] first, int[] second, int[] from, int gap) {
    for (int i = 1100; i < 1400; i++) {
      first[i] = from[i] + 1;
      second[i + gap] = from[i + gap] * 5;
    }
  }

  static void mixed(short[] samples, double[] levels, long[] totals, int[] steps) {
    for (int i = 0; i < levels.length; i++) levels[i] = levels[i] * 0.5 + samples[i];
    for (int i = 0; i < totals.length; i++)
      totals[totals.length - 1 - i] += steps[steps.length - 1 - i];
  }

  /** Only the data keeps the second access in range. */
  static int sometimes(int[] flags, int[] values) {
    int sum = 0;
    for (int i = 0; i < flags.length; i++) if (flags[i] > 0) sum += values[i + 1];
    return sum;
  }

  static void attempt(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      System.out.println(e.getClass());
    }
  }

  public static void main(String[] args) {
    Random random = new Random(1);
    int size = 2500;
    int[] a = random.ints(size).toArray(), b = random.ints(size).toArray(), c = new int[size];
    long[] x = random.longs(size).toArray(), y = new long[size];
    double[] p = random.doubles(size).toArray(), q = new double[size];
    byte[] u = new byte[size], v = new byte[size];
    short[] pairs = new short[2 * size];
    random.nextBytes(v);
    for (int i = 0; i < pairs.length; i++) pairs[i] = (short) random.nextInt();
    long hash = 0;
    for (int round = 0; round < 300; round++) {
      add(c, a, b, round % 3, size - round);
      shift(y, round % 5, x, 2, size - 10);
      narrow(u, v, round);
      scale(q, p, round);
      strided(pairs, c, size - round);
      knapsack(c, round, round);
      both(c, b, a, round);
      mixed(pairs, q, y, c);
      hash = hash * 31 + total(c, 0, size - round) + sometimes(Arrays.copyOf(a, size - 1), b);
    }
    for (int distance : new int[] {0, 1, -1, 7, -7, 1023, -1023, 1024, -1024, -1025}) {
      shift(x, 1100, x, 1100 + distance, 300);
      shift(x, 1030, x, Math.max(0, 1030 + distance), 300);
      knapsack(b, distance, Math.abs(distance));
      both(c, c, a, distance);
      both(a, c, a, distance);
      both(c, b, b, distance);
      hash = hash * 31 + Arrays.deepHashCode(new Object[] {x, a, b, c});
    }
    add(a, a, a, 0, size);
    narrow(v, v, 5);
    scale(p, p, 0.5);
    a[size - 1] = -1;
    hash += sometimes(a, b);
    a[size - 1] = 1;
    attempt(() -> sometimes(a, b));
    attempt(() -> add(c, a, Arrays.copyOf(b, 1500), 0, size));
    attempt(() -> add(c, null, b, 0, size));
    attempt(() -> shift(y, 5, x, 0, size));
    attempt(() -> strided(Arrays.copyOf(pairs, 2999), c, size));
    System.out.println(hash + " " + Arrays.deepHashCode(new Object[] {a, c, x, y, p, q, u, v}));
  }
}
