/** Two threads add to a counter without a lock. Some schedules lose updates. */
public class Counter {
  private static int count;

  public static void main(String[] args) throws InterruptedException {
    Runnable add =
        () -> {
          for (int i = 0; i < 1000; i++) count++;
        };
    Thread one = Thread.ofPlatform().start(add);
    Thread other = Thread.ofPlatform().start(add);
    one.join();
    other.join();
    System.out.println(count == 2000 ? "right" : "lost updates");
  }
}
