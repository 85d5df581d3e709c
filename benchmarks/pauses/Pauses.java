import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;

/** Times single collections of a heap that holds a given amount of small, linked objects. */
public class Pauses {
  /** 32 bytes on HotSpot and on Belljar. */
  static final class Node {
    Node left;
    Node right;
    Node other;
    long value;
  }

  static final int TREE_DEPTH = 14;
  static final int TREE_BYTES = 32 << (TREE_DEPTH + 1);
  static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans();
  static Node[] forest;
  static Object garbage;

  public static void main(String[] args) {
    if (args.length == 0) {
      System.out.println("minor-100m minor-1000m full-100m full-1000m");
      return;
    }
    String[] parts = args[0].split("[-m]+(?=\\d|$)");
    forest = new Node[(int) ((Long.parseLong(parts[1]) << 20) / TREE_BYTES)];
    for (int i = 0; i < forest.length; i++) forest[i] = tree(TREE_DEPTH);
    System.gc();

    long end = System.nanoTime() + (long) (Double.parseDouble(args[1]) * 1e9);
    long first = 0;
    long best = Long.MAX_VALUE;
    for (int round = 0; round == 0 || System.nanoTime() < end; round++) {
      // One tree survives a minor collection. For a full one, the gap it leaves moves the others.
      forest[round % forest.length] = tree(TREE_DEPTH);
      long pause = parts[0].equals("full") ? fullPause() : minorPause();
      if (round == 0) first = pause;
      best = Math.min(best, pause);
    }
    System.out.printf(
        Locale.ROOT, "%s %d %.3f %.3f%n", args[0], forest.length, first / 1e6, best / 1e6);
  }

  static Node tree(int depth) {
    Node node = new Node();
    if (depth > 0) {
      node.left = tree(depth - 1);
      node.right = tree(depth - 1);
    }
    return node;
  }

  static long fullPause() {
    long start = System.nanoTime();
    System.gc();
    return System.nanoTime() - start;
  }

  /** The time of the allocation that brings about a collection. */
  static long minorPause() {
    long before = collections();
    while (true) {
      long start = System.nanoTime();
      garbage = new byte[100_000];
      long pause = System.nanoTime() - start;
      if (collections() != before) return pause;
    }
  }

  static long collections() {
    long count = 0;
    for (GarbageCollectorMXBean collector : COLLECTORS) count += collector.getCollectionCount();
    return count;
  }
}
