/** System.exit on a second thread runs the hooks, while no finally block of any thread runs. */
public class ExitRunsHooks {
  public static void main(String[] args) throws Exception {
    Runtime runtime = Runtime.getRuntime();
    Thread removed = new Thread(() -> System.out.println("removed hook ran"));
    runtime.addShutdownHook(removed);
    runtime.addShutdownHook(
        new Thread(
            () -> {
              try {
                runtime.addShutdownHook(new Thread());
              } catch (IllegalStateException e) {
                System.out.println(e);
              }
              System.out.print("no line end");
              System.out.flush();
            }));
    System.out.println(runtime.removeShutdownHook(removed));
    new Thread(
            () -> {
              try {
                System.exit(42);
              } finally {
                System.out.println("finally of the exiting thread");
              }
            })
        .start();
    try {
      Thread.sleep(Long.MAX_VALUE);
    } finally {
      System.out.println("finally of main");
    }
  }
}
