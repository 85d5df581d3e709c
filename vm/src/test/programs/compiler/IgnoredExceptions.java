// compiled: divide element outer examined cast
// flags: -XX:-OmitStackTraceInFastThrow
// stress: 300

/** Failing checks whose handlers drop the exception, beside those that look at it. */
public class IgnoredExceptions {
  static int finallies;

  static int divide(int total, int parts) {
    int result = 7;
    try {
      result++;
      result = total / parts + (int) (total % (long) (parts - 1));
    } catch (ArithmeticException ignored) {
      result = -result;
    }
    return result;
  }

  /** A null array must reach the other handler. */
  static int element(int[] values, int index) {
    try {
      return values[index];
    } catch (IndexOutOfBoundsException ignored) {
      return -1;
    } catch (NullPointerException ignored) {
      return -2;
    }
  }

  static int inner(int[] values, int index) {
    return values[index] + 10 / index;
  }

  static int guarded(int[] values, int index) {
    try {
      return inner(values, index);
    } finally {
      finallies++;
    }
  }

  static int outer(int[] values, int index) {
    int steps = 0;
    try {
      steps += inner(values, index & 7);
      steps += guarded(values, index >> 3 & 7);
    } catch (RuntimeException ignored) {
      steps -= 100;
    }
    return steps;
  }

  static int examined(int[] values, int index) {
    try {
      return values[index];
    } catch (ArrayIndexOutOfBoundsException e) {
      return e.getMessage().length();
    }
  }

  static int cast(Object value) {
    try {
      return ((String) value).length() + ((Comparable<?>) value).hashCode();
    } catch (ClassCastException | NullPointerException ignored) {
      return 3;
    }
  }

  public static void main(String[] args) {
    int[] values = {1, 2, 3, 4, 5};
    Object[] things = {"text", 1, null, new int[0]};
    long hash = 0;
    for (int i = 0; i < 30_000; i++) {
      hash = hash * 31 + divide(i, i % 4) + element(i % 5 == 0 ? null : values, i % 9 - 2);
      hash = hash * 31 + outer(values, i) + examined(values, i % 12) + cast(things[i & 3]);
    }
    System.out.println(hash + " " + finallies);
  }
}
