// stress: 500

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Handlers, finally blocks, resources, and the state that survives a throw. */
@SuppressWarnings("finally")
public class ExceptionFlow {
  static final List<String> LOG = new ArrayList<>();

  record Resource(String name, boolean fails) implements AutoCloseable {
    @Override
    public void close() {
      LOG.add("close " + name);
      if (fails) throw new IllegalStateException(name);
    }
  }

  static int fail(Throwable thrown) throws Throwable {
    throw thrown;
  }

  static String choose(Throwable thrown) {
    try {
      try {
        return "" + fail(thrown);
      } catch (IllegalArgumentException | ArithmeticException e) {
        return "inner";
      } finally {
        LOG.add("finally");
      }
    } catch (RuntimeException e) {
      return "runtime";
    } catch (Exception e) {
      return "checked";
    } catch (Throwable e) {
      return "anything";
    }
  }

  static int finallyWins() {
    try {
      throw new Error();
    } finally {
      return 2;
    }
  }

  static long valueIsFixedFirst() {
    long value = 1L << 40;
    try {
      return value;
    } finally {
      value++;
    }
  }

  static String localsAtTheThrow(int[] data) {
    int step = 0;
    long wide = 0;
    double real = 0;
    String text = "start";
    try {
      for (int i = 0; ; i++) {
        step++;
        wide += data[i];
        text = "item " + i;
        real += 10 / data[i];
      }
    } catch (RuntimeException e) {
      return step + " " + wide + " " + real + " " + text + " " + e;
    }
  }

  static int unwind(int depth) {
    try {
      return depth == 0 ? 1 / depth : unwind(depth - 1);
    } finally {
      if (depth % 100 == 0) LOG.add("left " + depth);
    }
  }

  static synchronized void throwsWhileLocked(Object lock) {
    synchronized (lock) {
      throw new UnsupportedOperationException("locked");
    }
  }

  public static void main(String[] args) {
    for (Throwable thrown :
        new Throwable[] {
          new NumberFormatException(),
          new ArithmeticException(),
          new IllegalStateException(),
          new IOException(),
          new OutOfMemoryError(),
          new Throwable(),
          null
        }) show("choose", () -> choose(thrown));
    show("finally wins", ExceptionFlow::finallyWins);
    show("fixed first", ExceptionFlow::valueIsFixedFirst);
    show("bounds", () -> localsAtTheThrow(new int[] {1, 2, 3}));
    show("division", () -> localsAtTheThrow(new int[] {5, 0}));
    show("unwind", () -> unwind(400));
    show(
        "replaced",
        () -> {
          try {
            throw new Error("first");
          } finally {
            throw new Error("second");
          }
        });
    show(
        "from a handler",
        () -> {
          try {
            return fail(new IOException("cause"));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    try (Resource first = new Resource("first", true);
        Resource absent = null;
        Resource second = new Resource("second", true)) {
      throw new IOException("body");
    } catch (IOException e) {
      show("suppressed", e::getSuppressed);
    }
    Object lock = new Object();
    show(
        "locked",
        () -> {
          throwsWhileLocked(lock);
          return null;
        });
    show("released", () -> List.of(Thread.holdsLock(lock), Thread.holdsLock(ExceptionFlow.class)));
    for (int i = 0; i < 3; i++) {
      try {
        if (i == 0) continue;
        if (i == 1) break;
      } finally {
        LOG.add("loop " + i);
      }
    }
    show("cast", () -> (String) (Object) 1);
    show("cast to own class", () -> (Resource) (Object) LOG);
    show("cast between own classes", () -> (Probe) (Object) new Resource("", false));
    System.out.println(LOG);
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
