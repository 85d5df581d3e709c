/** Runtime.halt ends busy and deadlocked threads at once, and runs no hook. */
public class HaltSkipsHooks {
  public static void main(String[] args) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
    new Thread(
            () -> {
              while (true) {
                try {
                  while (true) {}
                } catch (Throwable thrown) {
                  System.out.println("caught");
                }
              }
            })
        .start();
    synchronized (args) {
      Thread blocked =
          Thread.ofPlatform()
              .start(
                  () -> {
                    synchronized (args) {
                      System.out.println("got the lock");
                    }
                  });
      while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
      System.out.println("halting");
      Runtime.getRuntime().halt(7);
    }
  }
}
