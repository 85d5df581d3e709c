/** Methods whose graphs the tests look at. {@link #main} gives them their profiles. */
public class Examples {
  record Point(int x, int y) {}

  static class Link {
    int value;
    Link next;
  }

  interface Shape {
    int area();
  }

  record Square(int side) implements Shape {
    public int area() {
      return side * side;
    }
  }

  static class Tally {
    int count;
  }

  static final java.lang.reflect.Method LEAF;
  static final java.lang.invoke.MethodHandle LEAF_HANDLE;

  static {
    try {
      LEAF = Examples.class.getDeclaredMethod("leaf", int.class, int.class);
      LEAF_HANDLE = java.lang.invoke.MethodHandles.lookup().unreflect(LEAF);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static boolean never;
  static Object sink;

  static int unchangedLocal(int count, int fixed) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += fixed;
      fixed = identity(fixed);
    }
    return sum;
  }

  static int identity(int value) {
    return value;
  }

  static int leaf(int a, int b) {
    return a + b;
  }

  static int temporary(int x) {
    Point point = new Point(x, x + 1);
    if (never) sink = point;
    return point.x() * point.y();
  }

  static int boxed(int x) {
    Integer box = x;
    if (never) sink = box;
    return box + 1;
  }

  static int unreachedBranch(int x) {
    if (x < 0) return leaf(x, x);
    return x + 1;
  }

  static int invariantLoad(Link link, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += link.value * i;
    return sum;
  }

  static int sum(int[] values) {
    int sum = 0;
    for (int i = 0; i < values.length; i++) sum += values[i];
    return sum;
  }

  static Link prepend(Link next) {
    Link link = new Link();
    link.next = next;
    return link;
  }

  static int repeatedLoad(Link link) {
    return link.value * link.value;
  }

  static int monomorphic(Shape shape) {
    return shape.area();
  }

  static int[] table = new int[8];

  static void add(int[] to, int[] from) {
    for (int i = 0; i < to.length; i++) to[i] += from[i];
  }

  static int wherePositive(int[] flags, int[] values) {
    int sum = 0;
    for (int i = 0; i < flags.length; i++) if (flags[i] == 0) sum += values[i];
    return sum;
  }

  static int ignoring(int total, int parts) {
    try {
      return total / parts;
    } catch (ArithmeticException none) {
      return -1;
    }
  }

  static int staticTwice(int i) {
    return table[i + 1] * table[i + 1];
  }

  static char character(String text, int i) {
    return text.charAt(i);
  }

  static int aroundCopy(Link link, int[] values) {
    int before = link.value;
    System.arraycopy(values, 0, values, 1, 2);
    return before + link.value;
  }

  static Point accumulate(int count) {
    Point sum = new Point(0, 0);
    Long total = 0L;
    for (int i = 0; i < count; i++) {
      if (i % 3 != 0) sum = new Point(sum.y(), sum.x() + i);
      total += sum.x();
    }
    sink = total;
    return sum;
  }

  static int keptSometimes(int x) {
    Point point = new Point(x, 1);
    if (x % 2 == 0) sink = point;
    return x;
  }

  static boolean sameBox(int x) {
    return (Object) x == sink;
  }

  static void product(double[] sums, int at, double[] left, double[][] right) {
    for (int k = 0; k < left.length; k++) sums[at] += left[k] * right[k][at];
  }

  static void knapsack(int[] best, int weight) {
    for (int i = best.length - 1; i >= weight; i--)
      best[i] = Math.max(best[i], best[i - weight] + 1);
  }

  static void pairs(short[] left, short[] right, int[] sums, int[] copy) {
    for (int i = 0; i < sums.length; i++)
      copy[i] = sums[i] += left[2 * i] * right[2 * i] + left[2 * i + 1] * right[2 * i + 1];
  }

  static int otherField(Link link, Tally tally) {
    int before = link.value;
    tally.count = before;
    return before + link.value;
  }

  static int acrossCall(int x) {
    Object[] arguments = {x, "text"};
    Thread.yield();
    return (Integer) arguments[0];
  }

  static boolean sameClass(Object a, Object b) {
    return a.getClass() == b.getClass();
  }

  static boolean fits(Class<?> type, Object a, Object b) {
    return type.isInstance(a) && type.isAssignableFrom(b.getClass());
  }

  static boolean isCleared(java.lang.ref.WeakReference<Link> weak) {
    return weak.refersTo(null);
  }

  static int reflected(int x) throws ReflectiveOperationException {
    return (Integer) LEAF.invoke(null, x, 1);
  }

  static int shortLoop(int x) {
    int[] values = {x, 1, 2};
    int sum = 0;
    for (int value : values) sum += value;
    return sum;
  }

  static int inHandler(int x) {
    Point point = new Point(x, 1);
    try {
      return 100 / x;
    } catch (ArithmeticException e) {
      sink = e;
      return point.x() + point.y();
    }
  }

  static int cloned(int x) {
    return new int[] {x, 1}.clone()[0];
  }

  static int[][] matrix(int size) {
    return new int[size][size];
  }

  static final class Account {
    int balance;

    synchronized void add(int amount) {
      balance += amount;
    }

    synchronized int addTwice(int amount) {
      add(amount);
      add(amount);
      return balance;
    }
  }

  static int throughHandle(int x) throws Throwable {
    for (int i = 0; i < 8; i++) x = x * 31 + i;
    return (int) LEAF_HANDLE.invokeExact(x, 1);
  }

  static int countDown(int n) {
    return n == 0 ? 0 : 1 + countDown(n - 1);
  }

  static int ownLock(int x) {
    return new Account().addTwice(x);
  }

  static int nestedLocks(Account account) {
    return account.addTwice(1);
  }

  public static void main(String[] args) throws Throwable {
    Link link = new Link();
    int[] values = new int[100];
    for (int i = 0; i < 300; i++) {
      unchangedLocal(20, i);
      leaf(i, i);
      accumulate(20);
      shortLoop(i);
      inHandler(i % 2);
      cloned(i);
      ownLock(i);
      countDown(20);
      throughHandle(i);
      nestedLocks(new Account());
      matrix(2);
      product(new double[1], 0, new double[20], new double[20][1]);
      knapsack(values, 1);
      pairs(new short[200], new short[200], values, new int[100]);
      otherField(link, new Tally());
      acrossCall(i);
      sameClass(link, i % 2 == 0 ? link : values);
      fits(Link.class, link, link);
      isCleared(new java.lang.ref.WeakReference<>(link));
      reflected(i);
      keptSometimes(i);
      sameBox(i);
      add(values, values);
      wherePositive(new int[] {0, 1, 0, 1, 0, 1, 0, 1, 0, 1}, values);
      ignoring(i, i % 2);
      staticTwice(i % 4);
      character("text", i % 4);
      aroundCopy(link, values);
      temporary(i);
      boxed(i);
      unreachedBranch(i);
      invariantLoad(link, 50);
      sum(values);
      prepend(link);
      repeatedLoad(link);
      monomorphic(new Square(i));
    }
  }
}
