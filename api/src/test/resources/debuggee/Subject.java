import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * The program that the debugger's tests look into. Each scene warms its code up, calls ready(), and
 * runs that code once more. A comment with an at sign names its line.
 */
public class Subject {
  static final int WARM_UP = 400;
  static volatile boolean isReady;
  static long total;

  record Point(int x, int y) {}

  interface Shape {
    static String kind() {
      return "shape";
    }

    default String describe() {
      return "a " + kind();
    }
  }

  static class Base {
    protected String name = "base";

    String who() {
      return "base";
    }
  }

  static class Box<T> extends Base implements Shape {
    static int made;
    static final StringBuilder LABEL = new StringBuilder("first");
    boolean flag = true;
    byte tiny = -2;
    char letter = '€';
    short small = -300;
    int count = 7;
    long big = 1L << 40;
    float ratio = 0.5f;
    double precise = -2.25;
    int[] numbers = {1, 2, 3};
    Object[] things = {"one", null, new long[] {9}};
    T content;

    Box(T content) {
      this.content = content;
      made++;
    }

    @Override
    String who() {
      return "box"; // @who
    }

    <U extends T> List<U> wrap(U item) {
      List<U> list = new ArrayList<>();
      list.add(item);
      return list;
    }

    static double mix(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
      return (z ? 1 : 0) + b + c + s + i + j + f + d;
    }

    void fail(String message) throws IOException {
      throw new IOException(message);
    }

    void bump(int by) {
      count += by;
      big = count;
      made = by;
    }

    native void unbound();
  }

  public static void main(String[] scene) throws Exception {
    switch (scene[0]) {
      case "inlined", "changes", "pops", "returns" -> rounds();
      case "steps" -> steps();
      case "values", "invocations", "types", "heap", "watchpoints" -> boxes();
      case "exceptions" -> exceptions();
      case "calls" -> calls();
      case "spinning" -> spinning();
      case "monitors" -> monitors();
      case "threads" -> threads();
      case "classes" -> classes();
      case "redefinition" -> greetings();
      case "passing" -> passing();
      default -> throw new IllegalArgumentException(scene[0]);
    }
    System.out.println("total " + total);
  }

  static void ready() {
    isReady = true; // @ready
  }

  static void rounds() {
    for (int i = 0; i < WARM_UP; i++) total += outer(i, i == -1);
    total = 0;
    ready();
    for (int i = 0; i < 2; i++) total += outer(40 + i, true);
  }

  static long outer(int seed, boolean isLast) {
    long unused = seed * 3L;
    Point corner = new Point(seed, 2);
    Point same = corner;
    double scale = seed / 4.0;
    long result = middle(corner.x() + 1, 1.5f) + far(seed);
    return result + corner.y() + (long) scale + (same == corner ? 0 : 1000); // @outer
  }

  static long middle(int value, float factor) {
    String label = "middle";
    synchronized (Subject.class) {
      return inner(value * 2, (long) factor) + label.length();
    }
  }

  static long inner(int value, long offset) {
    int twice = value * 2;
    return twice + offset; // @inner
  }

  /** Its loop keeps it from being inlined, so its caller waits in compiled code. */
  static int far(int seed) {
    int sum = 0;
    for (int i = 0; i < 30; i++) sum += seed ^ i;
    return sum; // @far
  }

  static class Late {
    static final int VALUE = square(3);
  }

  public static int square(int value) {
    int result = value * value; // @square
    return result;
  }

  static int walk(int start, IntUnaryOperator function) {
    int value = square(start); // @walk
    for (int i = 0; i < 2; i++) {
      value += i;
    }
    value = List.of(value).stream().mapToInt(each -> each + 1).sum();
    try {
      value += divide(value, 0);
    } catch (ArithmeticException e) {
      value++;
    }
    return locked(function.applyAsInt(value));
  }

  static int divide(int a, int b) {
    return a / b;
  }

  static synchronized int locked(int value) {
    return value + 1;
  }

  static void steps() {
    IntUnaryOperator function = Subject::square;
    for (int i = 0; i < WARM_UP; i++) total += walk(i, function);
    ready();
    for (int i = 0; i < 4; i++) {
      total += walk(i, function);
    }
    total += Late.VALUE; // @late
  }

  static void boxes() {
    Box<String> box = new Box<>("content");
    List<Object> holder = new ArrayList<>(List.of(box, new Box<>(box)));
    Box<String> other = new Box<>("other");
    for (int i = 0; i < WARM_UP; i++) total += use(box, 0);
    ready();
    total += use(other, 2) + use(box, 3);
    System.gc();
    System.out.println(
        box.letter + 0 + " " + box.content + " " + box.numbers[1] + holder.size()); // @collected
  }

  static long use(Box<String> box, int by) {
    box.bump(by);
    return box.big + Box.LABEL.length();
  }

  static int risky(int kind, int[] array) throws Exception {
    try {
      return switch (kind) {
        case 0 -> array[kind - 1];
        case 1 -> divide(kind, 0);
        case 2 -> ((String) (Object) array).length();
        case 3 -> new int[-kind].length;
        case 4 -> refuse();
        case 5 -> ((Object) (kind > 0 ? null : array)).hashCode();
        default -> {
          System.arraycopy(array, 0, array, 9, 1);
          yield 0;
        }
      };
    } finally {
      total++;
    }
  }

  static synchronized int refuse() throws IOException {
    throw new IOException("refused");
  }

  static void tryAll() {
    for (int kind = 0; kind < 7; kind++) {
      try {
        total += risky(kind, new int[2]);
      } catch (Exception e) {
        total += 100;
      }
    }
  }

  static void exceptions() throws InterruptedException {
    for (int i = 0; i < WARM_UP / 4; i++) tryAll();
    ready();
    for (int i = 0; i < WARM_UP / 4; i++) tryAll();
    ready();
    tryAll();
    Thread doomed = new Thread(() -> divide(1, 0), "doomed");
    doomed.setUncaughtExceptionHandler((_, e) -> System.out.println(e));
    doomed.start();
    doomed.join();
  }

  static int countDown(int left) {
    do {
      left--;
    } while (left > 0);
    return left;
  }

  static void callAll() {
    total += countDown(3) + locked(4) + new Box<>("").who().length() + (long) half(3);
  }

  static double half(long value) {
    return value / 2.0;
  }

  static void calls() {
    for (int i = 0; i < WARM_UP; i++) callAll();
    ready();
    callAll();
  }

  static volatile int laps;

  static void spin(int[] cells) {
    boolean isDone = false;
    long steps = 0;
    while (!isDone) {
      for (int i = 0; i < cells.length; i++) cells[i] += i;
      if (++steps == -1) total = -1; // @lap
      if (steps == WARM_UP) laps = 1;
    }
  }

  static void spinning() throws InterruptedException {
    Thread spinner = new Thread(() -> spin(new int[3000]), "spinner");
    spinner.start();
    while (laps == 0) Thread.sleep(1);
    ready();
    spinner.join();
  }

  static final Object LOCK = new Object();

  static int contend(int value) {
    int before = value + 1;
    synchronized (LOCK) {
      return before;
    }
  }

  static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
    while (thread.getState() != state) Thread.sleep(1);
  }

  static synchronized void monitors() throws InterruptedException {
    for (int i = 0; i < WARM_UP; i++) total += contend(i);
    Thread contender = new Thread(() -> total += contend(41), "contender");
    ready();
    synchronized (LOCK) {
      synchronized (LOCK) {
        contender.start();
        awaitState(contender, Thread.State.BLOCKED);
        while (laps == 0) Thread.sleep(1);
        total++; // @contended
      }
    }
    contender.join();
    synchronized (LOCK) {
      LOCK.wait(5);
    }
  }

  static void nap(long millis) {
    long end = millis + 1;
    try {
      Thread.sleep(millis);
    } catch (InterruptedException | IllegalStateException e) {
      System.out.println(e + " " + end);
    }
  }

  static void threads() throws InterruptedException {
    for (int i = 0; i < WARM_UP; i++) nap(0);
    ThreadGroup group = new ThreadGroup("workers");
    ThreadGroup inner = new ThreadGroup(group, "inner");
    Thread unstarted = new Thread("unstarted");
    RuntimeException poison = new IllegalStateException("poison");
    Thread interrupted = new Thread(group, () -> nap(1_000_000), "interrupted");
    Thread stopped = new Thread(inner, () -> nap(2_000_000), "stopped");
    for (Thread each : List.of(interrupted, stopped)) {
      each.start();
      awaitState(each, Thread.State.TIMED_WAITING);
    }
    ready();
    interrupted.join();
    total++; // @joined
    stopped.join();
    Thread virtual = Thread.ofVirtual().name("virtual").start(() -> total += outer(1, true));
    virtual.join();
    total++; // @ended
  }

  public static class Plugin implements Runnable {
    static int runs = square(2);

    @Override
    public void run() {
      runs++; // @plugin
    }
  }

  static class Loader extends ClassLoader {
    Runnable load() throws Exception {
      try (InputStream in = Subject.class.getResourceAsStream("Subject$Stranger.class")) {
        byte[] bytes = in.readAllBytes();
        return (Runnable) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
      }
    }
  }

  public static class Stranger implements Runnable {
    @Override
    public void run() {}
  }

  static WeakReference<Class<?>> visit() throws Exception {
    Runnable stranger = new Loader().load();
    stranger.run();
    return new WeakReference<>(stranger.getClass());
  }

  static void classes() throws Exception {
    ready();
    new Plugin().run();
    total += new java.util.zip.Adler32().getValue();
    WeakReference<Class<?>> stranger = visit();
    while (stranger.get() != null) System.gc();
  }

  static class Greeter {
    String greet(int round) {
      String word = "old"; // @greet
      return word + round;
    }

    String twice(int round) {
      return greet(round) + greet(round); // @twice
    }
  }

  static String greetInPassing(int seed) {
    Greeter greeter = new Greeter();
    int round = far(seed);
    return greeter.greet(round);
  }

  static void passing() {
    for (int i = 0; i < WARM_UP; i++) total += greetInPassing(i).length();
    ready();
    System.out.println(greetInPassing(0));
  }

  static void greetings() {
    Greeter greeter = new Greeter();
    for (int i = 0; i < WARM_UP; i++) total += greeter.twice(i).length();
    ready();
    for (int i = 0; i < 2; i++) System.out.println(greeter.twice(i));
  }
}
