// flags: -Xss256m

/** A large stack gives deep recursion, and a collection finds the references all the way down. */
public class DeepRecursion {
  static long sum(int depth) {
    if (depth == 0) {
      System.gc();
      return 0;
    }
    int[] held = {depth};
    return sum(depth - 1) + held[0];
  }

  public static void main(String[] args) throws Exception {
    System.out.println(sum(500_000));
    Thread.ofPlatform().start(() -> System.out.println(sum(300_000))).join();
    Thread.ofPlatform()
        .stackSize(256 << 10)
        .uncaughtExceptionHandler((thread, thrown) -> System.out.println(thrown))
        .start(() -> sum(500_000))
        .join();
  }
}
