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

  public static void main(String[] args) {
    Link link = new Link();
    int[] values = new int[100];
    for (int i = 0; i < 300; i++) {
      unchangedLocal(20, i);
      leaf(i, i);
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
