// compiled: outer unguarded loop
// stress: 50
import java.util.Arrays;

/**
 * Code that runs for the first time deep inside inlined calls, among objects that were never
 * allocated.
 */
public class DeepDeoptimization {
  static final class Box {
    long wide;
    byte narrow;
    Object other;
    Box self;
  }

  static final Object LOCK = new Object();
  static Object escaped;
  static int rare = -1;
  static int way;

  static double innermost(Box box, Object[] pair, int i) {
    if (i != rare) return box.wide + box.narrow;
    System.gc();
    escaped = box;
    System.out.println(
        box.wide + " " + box.narrow + " " + (box.self == box) + " " + (pair[0] == box));
    System.out.println(Arrays.toString((int[]) box.other) + pair[1] + Thread.holdsLock(LOCK));
    for (StackTraceElement frame : new Throwable().getStackTrace()) System.out.println(frame);
    box.wide = -5;
    if (way == 1) throw new IllegalStateException("for the middle");
    if (way == 2) throw new ArithmeticException("for the outermost");
    return 0.5;
  }

  static double middle(long before, Box box, String text, int i) {
    synchronized (LOCK) {
      try {
        return before + innermost(box, new Object[] {box, text}, i);
      } catch (IllegalStateException e) {
        return text.length();
      }
    }
  }

  static double outer(int i, String text) {
    Box box = new Box();
    box.wide = i * 3_000_000_000L;
    box.narrow = (byte) (i + 200);
    box.other = new int[] {i, -i};
    box.self = box;
    return 1.5 * i + middle(i + 1L, box, text, i) + box.wide;
  }

  static double unguarded(int i, String text) {
    Box box = new Box();
    box.wide = i;
    box.other = new int[] {i, 7};
    box.self = box;
    return 2.5 * i + innermost(box, new Object[] {box, text}, i) + box.wide;
  }

  static double loop(int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      try {
        sum += outer(i, "text") + unguarded(i + 1, "more");
      } catch (RuntimeException e) {
        System.out.println(e + " " + Thread.holdsLock(LOCK));
      }
    }
    return sum;
  }

  static int depth;

  /** Calls nothing until it is compiled, and so has no stack check of its own. */
  static int leaf(int n) {
    depth++;
    return n < 0 ? leaf(n) + 1 : n;
  }

  public static void main(String[] args) {
    rare = 29_000;
    for (way = 0; way < 3; way++) System.out.println(loop(30_000));
    for (int i = 0; i < 30_000; i++) leaf(i);
    try {
      leaf(-1);
    } catch (StackOverflowError e) {
      System.out.println("overflow " + (depth > 30_100));
    }
  }
}
