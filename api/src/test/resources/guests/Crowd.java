import java.util.concurrent.CountDownLatch;

/** Uses virtual threads in the way that its argument names. */
public class Crowd {
  static final CountDownLatch GATE = new CountDownLatch(1);

  static void await() {
    try {
      GATE.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static int descend(int depth) {
    if (depth > 0) return descend(depth - 1) + 1;
    await();
    return 0;
  }

  public static void main(String[] args) throws Exception {
    int started = 0;
    switch (args[0]) {
      case "waiting" -> {
        try {
          for (; ; started++) Thread.startVirtualThread(Crowd::await);
        } catch (OutOfMemoryError e) {
          System.out.print(started > 1000 && started < 5000 ? e.getMessage() : started);
        }
      }
      case "spinning" ->
          Thread.startVirtualThread(
                  () -> {
                    while (true) {}
                  })
              .join();
      default -> {
        // Each waits at the bottom of a deep stack, until one finds that no more stack is to be
        // had.
        Runnable deep =
            () -> {
              try {
                descend(10_000);
              } catch (StackOverflowError e) {
                GATE.countDown();
              }
            };
        for (; GATE.getCount() > 0; started++) Thread.startVirtualThread(deep).join(50);
        System.out.print(started > 2 && started < 200 ? "overflowed" : started);
      }
    }
  }
}
