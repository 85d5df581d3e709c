// compiled: add
// stress: 100
import java.util.function.BiFunction;

/** Boxes that compiled code never makes, until a path that had not run looks at their identity. */
public class Boxes {
  static int rare;

  static Long inspect(Integer small, Long large, Object... both) {
    if (small == rare) {
      System.out.println(small + " " + (small == Integer.valueOf(rare)) + " " + (both[0] == small));
      System.out.println(
          large + " " + (large == Long.valueOf(large.longValue())) + " " + (both[1] == large));
    }
    return large + small;
  }

  static long add(int a, long b) {
    BiFunction<Integer, Long, Long> function = (x, y) -> inspect(x, y, x, y);
    return function.apply(a, b);
  }

  public static void main(String[] args) {
    for (int edge : new int[] {127, 128, -128, -129}) {
      rare = edge;
      long sum = 0;
      for (int i = 30_000; i >= -200; i--) sum += add(i, i % 2 == 0 ? i : i + (1L << 32));
      System.out.println(sum);
    }
    Object[] kept = new Object[2];
    int same = 0;
    for (int i = -30_000; i < 30_000; i++) {
      kept[0] = i;
      kept[1] = (long) i << (i & 1) * 32;
      if (kept[0] == Integer.valueOf(i)) same++;
      if (kept[1] == Long.valueOf((Long) kept[1])) same += 1000;
    }
    System.out.println(same);
  }
}
