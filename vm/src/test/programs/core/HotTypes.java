import java.util.Arrays;

/** Code that is compiled for the types seen so far then meets others, some not yet loaded. */
public class HotTypes {
  static final int ROUNDS = 60_000;

  interface Shape {
    int area();

    default int sides() {
      return 4;
    }
  }

  static class Square implements Shape {
    @Override
    public int area() {
      return 1;
    }

    int weight() {
      return 1;
    }
  }

  static class Heavy extends Square {
    @Override
    int weight() {
      return 1000;
    }
  }

  static class Triangle implements Shape {
    @Override
    public int area() {
      return 20;
    }

    @Override
    public int sides() {
      return 3;
    }
  }

  record Scaled(int area) implements Shape {}

  static class Late {
    static int value = announce();

    static int announce() {
      System.out.println("Late initialised at " + progress);
      return 7;
    }
  }

  static int progress;
  static Square current = new Square();

  static long measure(Shape[] shapes) {
    long sum = 0;
    for (int i = 0; i < ROUNDS; i++) {
      Shape shape = shapes[i % shapes.length];
      sum += shape.area() * shape.sides() + (shape instanceof Square ? 1 : 0);
    }
    return sum;
  }

  /**
   * The first override of weight is loaded beneath a running frame that has relied on its absence.
   */
  static long weigh() throws Exception {
    long sum = 0;
    for (int i = 0; i < 3 * ROUNDS; i++) {
      replaceAt(i);
      sum += current.weight();
    }
    return sum;
  }

  static void replaceAt(int round) throws Exception {
    if (round == 2 * ROUNDS)
      current = (Square) Class.forName("HotTypes$Heavy").getDeclaredConstructor().newInstance();
  }

  static int rarely(int round) {
    return round < 2 * ROUNDS ? 1 : Late.value + "fresh literal".length();
  }

  static void store(Object[] array, Object value) {
    array[0] = value;
  }

  static int length(Object value) {
    return ((CharSequence) value).length();
  }

  public static void main(String[] args) throws Exception {
    System.out.println(measure(new Shape[] {new Square()}));
    System.out.println(measure(new Shape[] {new Square(), new Triangle()}));
    System.out.println(
        measure(
            new Shape[] {
              new Scaled(300), () -> 4000, new Square(), new Triangle(), new Square() {}
            }));
    show("null receiver", () -> measure(new Shape[] {new Square(), null}));
    System.out.println(weigh());
    long sum = 0;
    Object[] objects = new Object[1];
    for (progress = 0; progress < 3 * ROUNDS; progress++) {
      sum += rarely(progress) + length("text");
      store(objects, args);
    }
    System.out.println(sum + " " + length(new StringBuilder("other")));
    show("failed cast", () -> length(1));
    show(
        "failed store",
        () -> {
          store(new Integer[1], "text");
          return null;
        });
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
