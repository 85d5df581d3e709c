// compiled: product counted interrupted published escapesLate neighbours classes reflected
// stress: 200
import java.lang.reflect.Method;
import java.util.Arrays;

/** Values that compiled code keeps in place of loading them, while other names may change them. */
public class Aliases {
  static class Counter {
    int count;
    Counter other;
  }

  static class Timer extends Counter {}

  static final Method SCALE = scaleMethod();
  static Counter shared = new Counter();
  static long total;

  static Method scaleMethod() {
    try {
      return Aliases.class.getDeclaredMethod("scale", long.class, int.class);
    } catch (NoSuchMethodException e) {
      throw new AssertionError(e);
    }
  }

  static long scale(long value, int divisor) {
    return value * 1000 / divisor;
  }

  static void product(double[][] c, double[][] a, double[][] b) {
    for (int i = 0; i < c.length; i++)
      for (int j = 0; j < c.length; j++)
        for (int k = 0; k < c.length; k++) c[i][j] += a[i][k] * b[k][j];
  }

  static void counted(Counter first, Counter second, int rare) {
    for (int i = 0; i < 400; i++) {
      first.count += i;
      total += first.count;
      if (i == rare) bump(second);
    }
  }

  /** It recurses, so that a call remains. */
  static void bump(Counter counter) {
    counter.count *= 3;
    total ^= 5;
    if (counter.other != null) bump(counter.other);
  }

  static void interrupted(int[] sums, int at, int[] values) {
    for (int i = 0; i < 20; i++) {
      try {
        sums[at] += 100 / values[i];
      } catch (ArithmeticException e) {
        sums[0] -= e.getClass().getName().length();
      }
    }
  }

  static int published(int i) {
    Counter counter = new Counter();
    counter.count = i;
    Counter either = i % 2 == 0 ? counter : shared;
    either.count++;
    int seen = counter.count;
    if (i % 3 == 0) shared = counter;
    Thread.yield();
    bump(shared);
    return seen + counter.count;
  }

  /** The object is still local when the first iteration changes the shared one. */
  static int escapesLate() {
    Counter counter = new Counter();
    int sum = 0;
    for (int i = 0; i < 3; i++) {
      counter.count = 7;
      shared.count = i;
      sum += counter.count;
      shared = counter;
    }
    return sum;
  }

  static int neighbours(int[] first, int[] second, int at) {
    first[0] = 1;
    second[1] = 2;
    int before = first[0] + first[1];
    second[at] = 5;
    return before * 10 + first[0];
  }

  static int classes(Object a, Object b, Class<?> type) {
    int bits = a.getClass() == b.getClass() ? 1 : 0;
    if (a.getClass() != Counter.class) bits += 2;
    else bits += ((Counter) a).count * 0;
    if (int[].class == b.getClass()) bits += 4;
    if (a.getClass() == (Object) int.class || a.getClass() == (Object) Runnable.class) bits += 8;
    if (type.isInstance(b) || type.isInstance(null)) bits += 16;
    if (type.isAssignableFrom(a.getClass())) bits += 32;
    return Counter.class.isAssignableFrom(b.getClass()) ? bits + 64 : bits;
  }

  static long reflected(Object value, Object divisor) {
    try {
      return (Long) SCALE.invoke(null, value, divisor);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      return e.getClass().getName().length();
    }
  }

  public static void main(String[] args) {
    double[][] a = new double[10][10], c = new double[10][10];
    for (int i = 0; i < 100; i++) a[i / 10][i % 10] = 1.0 / (i + 20);
    Object[] things = {new Counter(), new Timer(), "text", new int[0], new String[0]};
    Class<?>[] types = {
      Counter.class, int.class, Object[].class, Comparable.class, Object.class, Timer.class
    };
    int[] sums = new int[2], values = new int[20];
    Arrays.setAll(values, i -> i - 3);
    Counter first = new Counter();
    long hash = 0;
    for (int i = 0; i < 3000; i++) {
      if (i % 10 == 0) product(c, a, a);
      counted(first, i % 2 == 0 ? first : shared, i % 500);
      interrupted(sums, i % 2, values);
      hash = hash * 31 + published(i) + escapesLate() + sums[0] + sums[1];
      hash = hash * 31 + neighbours(sums, i % 3 == 0 ? sums : new int[2], i % 2);
      hash = hash * 31 + classes(things[i % 5], things[i / 5 % 5], types[i % 6]);
      hash = hash * 31 + reflected((long) i, i + 1);
    }
    product(a, a, a);
    System.out.println(hash + " " + total + " " + Arrays.deepHashCode(new Object[] {a, c}));
    System.out.println(
        reflected(1L, 0)
            + " "
            + reflected("text", 1)
            + " "
            + reflected(7, 'a')
            + " "
            + reflected(null, 1));
  }
}
