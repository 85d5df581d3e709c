import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Handlers for signals that the program raises itself, and the shutdown that TERM starts. */
public class Signals {
  public static void main(String[] args) throws InterruptedException {
    for (String name : new String[] {"NONE", "KILL", "QUIT", "SEGV", "WINCH"}) {
      try {
        System.out.println(name + " was " + Signal.handle(new Signal(name), SignalHandler.SIG_IGN));
      } catch (IllegalArgumentException e) {
        System.out.println(e.getMessage());
      }
    }
    SynchronousQueue<String> seen = new SynchronousQueue<>();
    Signal.handle(
        new Signal("ALRM"),
        signal -> {
          try {
            seen.put(
                signal
                    + " "
                    + signal.getNumber()
                    + " on "
                    + Thread.currentThread().getName()
                    + ", a daemon: "
                    + Thread.currentThread().isDaemon());
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
        });
    Signal.raise(new Signal("ALRM"));
    System.out.println(seen.take());

    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    Signal.raise(new Signal("TERM"));
    Thread.sleep(Long.MAX_VALUE);
  }
}
