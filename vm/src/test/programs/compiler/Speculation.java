// compiled: overriddenMeanwhile escapesRarely manyLiveValues handlerNeverRun aliased
// hoistedPastNull hoistedPastChecks total store fenced
// stress: 300
// What the compiler assumes, and then each assumption failing in the middle of compiled code.
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.function.IntToLongFunction;

public class Speculation {
  static final int ROUNDS = 6000;
  static final int TURN = 5000;
  static Object sink;

  static class Base {
    int value() {
      return 1;
    }

    int twice() {
      return value() + value();
    }
  }

  static class Late extends Base {
    @Override
    int value() {
      return 100;
    }
  }

  static class Pair {
    int count;
    byte small;
    double weight;
    Object other;
  }

  static class Lazy {
    static int seed = 41;

    static {
      System.out.println("Lazy initialised");
    }
  }

  static void run(String label, IntToLongFunction step) {
    long sum = 0;
    for (int i = 0; i < ROUNDS; i++) sum = sum * 31 + step.applyAsLong(i);
    System.out.println(label + " " + sum);
  }

  static Base create(int i) {
    return i < TURN ? new Base() : Factory.late();
  }

  static class Factory {
    static Base late() {
      try {
        return (Base) Class.forName("Speculation$Late").getDeclaredConstructor().newInstance();
      } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
      }
    }
  }

  /** The overrider is loaded while this very activation runs. */
  static int overriddenMeanwhile(Base first, int i) {
    return first.twice() + create(i).twice() + first.value();
  }

  static long escapesRarely(int i) {
    Pair inner = new Pair();
    Pair outer = new Pair();
    outer.other = inner;
    for (int k = 0; k < i % 4; k++) {
      inner.count += i;
      inner.small += (byte) 100;
      if (k == 1) outer.weight += 0.5;
    }
    if (i > TURN && i % 7 == 0) {
      sink = outer;
      return outer.other == inner ? ((Pair) outer.other).count + inner.small : -1;
    }
    return inner.count + inner.small + (long) (outer.weight * 4);
  }

  static long manyLiveValues(int i, long wide, double real, String text) {
    float half = i / 2f;
    Object[] box = {text, i};
    long more = wide * 3;
    if (i > TURN)
      return (long) (wide + real + half + more) + text.length() + (Integer) box[1] + Lazy.seed;
    return more;
  }

  static long handlerNeverRun(int i, int[] cells) {
    String note = "n" + i;
    long before = i * 3L;
    synchronized (cells) {
      try {
        before++;
        return cells[i / TURN];
      } catch (IllegalStateException e) {
        return -1;
      } catch (ArrayIndexOutOfBoundsException e) {
        return before
            + note.length()
            + e.getStackTrace()[0].getLineNumber()
            + (Thread.holdsLock(cells) ? 7 : 0);
      } finally {
        cells[0]++;
      }
    }
  }

  static long aliased(int[] a, int[] b, Pair p, Pair q) {
    long sum = 0;
    for (int k = 0; k < 3; k++) {
      sum += a[0] + p.count;
      b[0]++;
      q.count++;
      sum += a[0] * p.count;
    }
    return sum;
  }

  static long hoistedPastNull(Pair pair, int times) {
    long sum = 0;
    for (int k = 0; k < times; k++) sum += pair.other == null ? pair.count : 1;
    return sum;
  }

  /** Neither row is read when the loop does not run, so neither need exist or be a row. */
  static long hoistedPastChecks(long[][] rows, int row, Object unknown, int times) {
    long sum = 0;
    for (int k = 0; k < times; k++) {
      sum += rows[row][k] + ((long[][]) unknown)[0][k];
      sink = new Object();
    }
    return sum;
  }

  static long total(List<Integer> list) {
    long sum = 0;
    for (int each : list) sum += each;
    return sum;
  }

  static long store(Object[] array, Object value) {
    try {
      array[0] = value;
      return ((CharSequence) array[0]).length();
    } catch (ArrayStoreException | ClassCastException e) {
      return e.getClass().getName().length();
    }
  }

  static long fenced(int i) {
    Object held = new Object();
    WeakReference<Object> weak = new WeakReference<>(held);
    if (i % 1000 == 999) System.gc();
    boolean cleared = weak.get() == null;
    Reference.reachabilityFence(held);
    return cleared ? 1 : 0;
  }

  public static void main(String[] args) {
    Base base = new Base();
    run("hierarchy", i -> overriddenMeanwhile(i < TURN + 500 ? base : create(i), i));
    run("escape", Speculation::escapesRarely);
    run("exit", i -> manyLiveValues(i, 1L << 40, i * 0.25, "t" + i));
    int[] cells = new int[1];
    run("handler", i -> handlerNeverRun(i, cells));
    System.out.println("still locked: " + Thread.holdsLock(cells));
    Pair pair = new Pair();
    run(
        "alias",
        i -> aliased(cells, i < TURN ? new int[1] : cells, pair, i < TURN ? new Pair() : pair));
    run("null", i -> i < TURN ? hoistedPastNull(pair, 3) : hoistedPastNull(null, 0));
    long[][] rows = {{1, 2}};
    int[] notRows = {12345, 678};
    run(
        "rows",
        i ->
            i % 2 == 0
                ? hoistedPastChecks(rows, 0, rows, 2)
                : hoistedPastChecks(rows, i, notRows, 0));
    List<Integer> numbers = List.of(1, 2, 300);
    run(
        "receiver",
        i ->
            total(
                i < TURN
                    ? new ArrayList<>(numbers)
                    : i % 2 == 0 ? new LinkedList<>(numbers) : numbers));
    run(
        "store",
        i ->
            i < TURN
                ? store(new String[1], "ab")
                : store(
                    i % 2 == 0 ? new Object[1] : new String[1],
                    i % 3 == 0 ? i : new StringBuilder("abc")));
    run("fence", Speculation::fenced);
  }
}
