import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A server's store of small objects, which requests keep reading and replacing at random.
 *
 * <p>{@code Store MEBIBYTES MILLIONS} fills the store, serves so many million requests, and prints
 * a checksum, the total time and the longest stall, in milliseconds. Both cover the filling too.
 * Then it asks for a full collection, which has the same live objects under every collector.
 */
public class Store {
  record Order(long id, String customer, int[] items) {}

  /** An order with its parts, its key and its entry, given headers of eight bytes. */
  static final int BYTES_PER_ORDER = 180;

  /** One map of all orders would stall the program itself whenever it grew. */
  static final int ORDERS_PER_SHARD = 1 << 15;

  static final int REQUESTS_PER_LOOK = 64;

  static long lastLook;
  static long longestStall;

  public static void main(String[] args) {
    int orders = (int) ((Long.parseLong(args[0]) << 20) / BYTES_PER_ORDER);
    long requests = (long) (Double.parseDouble(args[1]) * 1e6);
    @SuppressWarnings("unchecked")
    Map<Long, Order>[] shards = new Map[orders / ORDERS_PER_SHARD + 1];
    for (int i = 0; i < shards.length; i++) shards[i] = new HashMap<>();
    SplittableRandom random = new SplittableRandom(1);

    long start = lastLook = System.nanoTime();
    for (long id = 0; id < orders; id++) {
      shards[(int) (id / ORDERS_PER_SHARD)].put(id, order(id, random));
      if (id % REQUESTS_PER_LOOK == 0) lookAtClock();
    }
    long checksum = 0;
    for (long request = 0; request < requests; request++) {
      checksum += serve(shards, random.nextInt(orders), random);
      if (request % REQUESTS_PER_LOOK == 0) lookAtClock();
    }
    System.out.printf(
        Locale.ROOT,
        "store %d %.1f %.1f%n",
        checksum,
        (System.nanoTime() - start) / 1e6,
        longestStall / 1e6);
    System.gc();
    Reference.reachabilityFence(shards);
  }

  static long serve(Map<Long, Order>[] shards, long id, SplittableRandom random) {
    Order last = shards[(int) (id / ORDERS_PER_SHARD)].put(id, order(id, random));
    String reply = "order " + last.id() + " of " + last.customer() + " was replaced";
    return reply.length() + last.items()[0];
  }

  static Order order(long id, SplittableRandom random) {
    int[] items = new int[2 + random.nextInt(12)];
    items[0] = random.nextInt(1000);
    return new Order(id, "customer " + random.nextInt(1_000_000), items);
  }

  static void lookAtClock() {
    long now = System.nanoTime();
    longestStall = Math.max(longestStall, now - lastLook);
    lastLook = now;
  }
}
