import java.util.Map;
import java.util.TreeSet;

/** The protocol between a workload and ./bench. See docs/testing.md. */
final class Rounds {
  /** One round of work. It returns a checksum, which must be the same in every round. */
  interface Kernel {
    long run() throws Throwable;
  }

  private Rounds() {}

  /** Lists the kernels, or with the arguments {@code KERNEL SECONDS} times one. */
  static void serve(String[] args, Map<String, Kernel> kernels) throws Throwable {
    if (args.length == 2 && kernels.containsKey(args[0])) {
      time(args[0], kernels.get(args[0]), args[1]);
    } else {
      System.out.println(String.join(" ", new TreeSet<>(kernels.keySet())));
    }
  }

  static void time(String name, Kernel kernel, String seconds) throws Throwable {
    double budget = Double.parseDouble(seconds) * 1e9;
    long start = System.nanoTime();
    long checksum = kernel.run();
    long mark = System.nanoTime();
    long first = mark - start;
    long best = first;
    // The first round also loads classes, so it never stands alone.
    do {
      if (kernel.run() != checksum)
        throw new AssertionError("the checksum of " + name + " changed between rounds");
      long now = System.nanoTime();
      best = Math.min(best, now - mark);
      mark = now;
    } while (mark - start < budget);
    System.out.println(name + " " + checksum + " " + first / 1e6 + " " + best / 1e6);
  }
}
