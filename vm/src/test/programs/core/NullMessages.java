import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/** Helpful NullPointerException messages: each failing action and each way to describe its null. */
public class NullMessages {
  static NullMessages shared;
  static long[][] table = new long[2][];
  NullMessages next;
  int count;
  double[] reals;
  Runnable task;

  static NullMessages find(String name, int[] numbers, long wide, List<String> list) {
    return null;
  }

  NullMessages following() {
    return next;
  }

  private void hidden(StringBuilder text, Object[][] objects) {}

  int throughThis() {
    return next.count;
  }

  static int parameter(long first, String second) {
    return second.length();
  }

  class Inner {}

  public static void main(String[] args) {
    NullMessages none = null;
    NullMessages one = new NullMessages();
    int index = 1;
    show("read", () -> none.count);
    show("write", () -> one.next.count = 1);
    show("static", () -> shared.next);
    show("this", one::throughThis);
    show("parameter", () -> parameter(1, null));
    show("call", () -> none.following());
    show("result", () -> one.following().following());
    show("static result", () -> find("", null, 0, null).count);
    show(
        "private",
        () -> {
          none.hidden(null, null);
          return 0;
        });
    show(
        "interface",
        () -> {
          one.task.run();
          return 0;
        });
    show("length", () -> one.reals.length);
    show("load", () -> table[1][0]);
    show("store", () -> table[one.count][0] = 1);
    show("computed index", () -> table[one.count + index][0]);
    show(
        "byte",
        () -> {
          byte[] values = null;
          return values[0];
        });
    show(
        "boolean",
        () -> {
          boolean[] values = null;
          return values[0] = true;
        });
    show(
        "char",
        () -> {
          char[] values = null;
          return values[0];
        });
    show(
        "short",
        () -> {
          short[] values = null;
          return values[0]++;
        });
    show(
        "float",
        () -> {
          float[] values = null;
          return values[0] = 1;
        });
    show(
        "object",
        () -> {
          String[] values = null;
          return values[0];
        });
    show(
        "throw",
        () -> {
          Error error = null;
          throw error;
        });
    show(
        "lock",
        () -> {
          synchronized (one.task) {
            return 0;
          }
        });
    show("unbox", () -> new HashMap<String, Integer>().get("") + 1);
    show("cast", () -> ((String) (Object) none).length());
    show("constant", () -> ((String) null).length());
    show("two sources", () -> (args.length == 0 ? none : shared).count);
    show(
        "for each",
        () -> {
          for (double real : one.reals) return real;
          return 0;
        });
    show("outer instance", () -> none.new Inner());
    show(
        "explicit",
        () -> {
          throw new NullPointerException();
        });
    show("own message", () -> Objects.requireNonNull(none, "mine"));
    show("in the library", () -> new String((char[]) null));
    show(
        "in a native",
        () -> {
          System.arraycopy(null, 0, table, 0, 0);
          return 0;
        });
    NullMessages chain = new NullMessages();
    for (int i = 0; i < 6; i++) {
      NullMessages head = new NullMessages();
      head.next = chain;
      chain = head;
    }
    NullMessages start = chain;
    show("long chain", () -> start.next.next.next.next.next.next.next.count);
    try {
      none.count++;
    } catch (NullPointerException e) {
      show("after refilling the trace", () -> e.fillInStackTrace().getMessage());
    }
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
