// compiled: up inclusive down pairs stepping untilEqual mirrored scaled sometimes nearOverflow
// casting iterating
// flags: -XX:-OmitStackTraceInFastThrow
// stress: 300
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Loops that lose their range checks while all is well, and are then given arguments at the edges.
 */
public class CountedLoops {
  interface Kernel {
    long run(int[] array, int from, int to, int step);
  }

  static long up(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = from; i < to; i++) sum = sum * 3 + a[i]++;
    return sum;
  }

  static long inclusive(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = from + 1; i <= to - 2; i++) sum += a[i] = a[i - 1] + a[i + 1];
    return sum;
  }

  static long down(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = to - 1; i >= from; i--) sum = sum * 3 + a[i]--;
    return sum;
  }

  static long pairs(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = from; i < to; i += 2) sum += a[i] * a[i + 1]++;
    return sum;
  }

  static long stepping(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = from, left = 5000; i < to; i += step) {
      sum += a[i]++;
      if (--left == 0) break;
    }
    return sum;
  }

  static long untilEqual(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = from; i != to; i++) sum += a[i]++;
    return sum;
  }

  static long mirrored(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = from; to > i; i++) sum = sum * 3 + a[to - 1 - i]++;
    return sum;
  }

  static long scaled(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = 0; i < 20; i++) sum += a[from + i * step]++;
    return sum;
  }

  static long sometimes(int[] a, int from, int to, int step) {
    long sum = 0;
    for (int i = from; i < to; i++) if (i > 0 && i < 30) sum += a[a[i - 1] & 31] + a[step];
    return sum;
  }

  static long nearOverflow(int[] a, int from, int to, int step) {
    int count = 0;
    for (int i = Integer.MAX_VALUE - 100; i <= Integer.MAX_VALUE - 40 + to; i += 3) {
      if (++count > 1000) break;
    }
    return count;
  }

  static long casting(Object maybeArray, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) sum += maybeArray instanceof long[] array ? array[i] : i;
    return sum;
  }

  static long iterating(List<Integer> list, int removeAt) {
    long sum = 0;
    for (int value : list) {
      sum += value;
      if (value == removeAt) list.remove(0);
    }
    return sum;
  }

  static String outcome(LongSupplier action) {
    try {
      return Long.toString(action.getAsLong());
    } catch (RuntimeException e) {
      return e.getClass().getSimpleName() + " " + e.getMessage();
    }
  }

  static void exercise(String name, Kernel kernel) {
    int[][] edges = {
      {0, 0, 1},
      {5, 3, 1},
      {-1, 10, 1},
      {0, 41, 1},
      {1, 40, 1},
      {0, 39, 2},
      {39, 40, -1},
      {0, 40, 0},
      {3, 40, Integer.MAX_VALUE},
      {0, 3000, 1},
      {Integer.MIN_VALUE, Integer.MIN_VALUE + 50, 1},
      {Integer.MAX_VALUE - 50, Integer.MAX_VALUE, 7},
      {20, 40, -1},
    };
    for (int[] edge : edges) {
      for (int length : new int[] {40, 3000, -1}) {
        // Each time anew, so that the edge meets code that was compiled since the last one.
        for (int i = 0; i < 60; i++) kernel.run(new int[40], 0, 38, 1);
        int[] array = length < 0 ? null : new int[length];
        if (array != null) Arrays.setAll(array, i -> i * 7);
        String result = outcome(() -> kernel.run(array, edge[0], edge[1], edge[2]));
        System.out.println(name + Arrays.toString(edge) + result + " " + Arrays.hashCode(array));
      }
    }
  }

  public static void main(String[] args) {
    exercise("up", CountedLoops::up);
    exercise("inclusive", CountedLoops::inclusive);
    exercise("down", CountedLoops::down);
    exercise("pairs", CountedLoops::pairs);
    exercise("stepping", CountedLoops::stepping);
    exercise("untilEqual", CountedLoops::untilEqual);
    exercise("mirrored", CountedLoops::mirrored);
    exercise("scaled", CountedLoops::scaled);
    exercise("sometimes", CountedLoops::sometimes);
    exercise("nearOverflow", CountedLoops::nearOverflow);

    record Huge(int first, int second) {}
    Object[] objects = {new long[50], new Huge(Integer.MAX_VALUE, Integer.MAX_VALUE), null};
    long total = 0;
    for (int i = 0; i < 600; i++) total += casting(objects[i % 3], 50);
    List<Integer> list = new ArrayList<>();
    for (int i = 0; i < 50; i++) list.add(i);
    for (int i = 0; i < 600; i++) total += iterating(list, -1);
    System.out.println(total + " " + outcome(() -> iterating(list, 20)) + " " + list.size());
  }
}
