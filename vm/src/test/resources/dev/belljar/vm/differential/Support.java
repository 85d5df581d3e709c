/** What generated programs are written against. Everything they compute ends up in the hash. */
abstract class Support {
  static final int ROUNDS = 12;

  long hash;

  /** Calls left in this round, which keeps nested loops and calls short. */
  int fuel;

  static class Fault extends RuntimeException {
    final int code;

    Fault(int code) {
      super(null, null, false, false);
      this.code = code;
    }
  }

  interface Shape {
    default int area(int scale) {
      return scale - 1;
    }
  }

  static class Node implements Shape {
    byte b;
    char c;
    short s;
    int i;
    long l;
    float f;
    double d;
    Node next;

    Node(int i, Node next) {
      this.i = i;
      this.next = next;
    }

    long weigh(long extra) {
      return l + i + extra;
    }
  }

  static class Leaf extends Node {
    Leaf(int i, Node next) {
      super(i * 3, next);
    }

    @Override
    long weigh(long extra) {
      return super.weigh(extra) ^ next.i;
    }

    @Override
    public int area(int scale) {
      return i / scale;
    }
  }

  abstract long entry(int i, long l, float f, double d, Node n);

  void mix(long value) {
    hash = Long.rotateLeft(hash, 7) * 31 + value;
  }

  void mix(double value) {
    mix(Double.doubleToLongBits(value));
  }

  void mix(Node node) {
    for (int left = 4; node != null && left > 0; node = node.next, left--) {
      mix(node.b + node.c + node.s + node.i + node.l);
      mix(node.f + node.d);
    }
  }

  void mix(RuntimeException e) {
    mix(e instanceof Fault fault ? fault.code : e.getClass().getName().hashCode());
  }

  void run() {
    Node list = new Node(1, new Leaf(2, new Node(3, null)));
    for (int round = 0; round < ROUNDS; round++) {
      fuel = 30;
      try {
        mix(entry(round * 5 - 9, hash, round / 3f, round * -1.7, list));
      } catch (RuntimeException e) {
        mix(e);
        if (round == 0 && !(e instanceof Fault)) {
          mix(e.getStackTrace()[0].getLineNumber());
        }
      }
      mix(list);
    }
    System.out.println(getClass().getName() + " " + hash);
  }
}
