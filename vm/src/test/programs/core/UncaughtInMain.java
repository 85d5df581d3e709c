import java.io.IOException;

/**
 * After main throws, its handler, the other threads and the hooks still run, and the status is 1.
 */
public class UncaughtInMain {
  public static void main(String[] args) throws Exception {
    System.setErr(System.out);
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    new Thread(
            () -> {
              try {
                main.join();
              } catch (InterruptedException e) {
                throw new AssertionError(e);
              }
              throw new UnsupportedOperationException("in the survivor");
            },
            "survivor")
        .start();
    throw new IOException("in main", new IllegalArgumentException("cause"));
  }
}
