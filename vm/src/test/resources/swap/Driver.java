/**
 * Has two threads call {@code Subject.probe} from frames that never return. A byte of input says
 * that the swap is over, and from then on every call must give the same.
 */
public class Driver implements Runnable {
  static volatile int swaps;
  static volatile boolean done;
  volatile int calls;
  final String[] results = new String[2];

  /** For each phase, a bit for each different result. */
  final long[] seen = new long[2];

  volatile String last;

  public static void main(String[] arguments) throws Exception {
    Subject.probe();
    Driver[] drivers = {new Driver(), new Driver()};
    for (Driver driver : drivers) new Thread(driver).start();
    awaitCalls(drivers);
    System.out.println("before: " + drivers[0].last);
    System.in.read();
    swaps = 1;
    awaitCalls(drivers);
    done = true;
    for (Driver driver : drivers)
      System.out.println(
          "after: "
              + (Long.bitCount(driver.seen[1]) == 1 ? driver.results[1] : "not always the same"));
    for (var method : Subject.class.getDeclaredMethods())
      if (method.getName().equals("check")) method.invoke(null);
  }

  static void awaitCalls(Driver[] drivers) throws InterruptedException {
    for (Driver driver : drivers) {
      for (int start = driver.calls; driver.calls - start < 5000; ) Thread.sleep(1);
    }
  }

  @Override
  public void run() {
    try {
      while (!done) {
        // No branch tells the phases apart, since taking a new one would leave compiled code.
        int phase = swaps;
        last = Subject.probe();
        results[phase] = last;
        seen[phase] |= 1L << last.hashCode();
        calls++;
      }
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
