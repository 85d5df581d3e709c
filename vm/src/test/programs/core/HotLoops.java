// flags: -Xmx32m
// stress: 20000

import java.util.Arrays;

/**
 * Loops that are compiled while they run, with live values of every type and collections inside.
 */
public class HotLoops {
  static volatile boolean released;

  static final class Node {
    Node next;
    final long value;

    Node(Node next, long value) {
      this.next = next;
      this.value = value;
    }
  }

  record Vector(double x, double y) {
    Vector plus(Vector other) {
      return new Vector(x + other.x, y + other.y);
    }
  }

  static String everyType(byte b, float f, String text) {
    long j = 1;
    double d = 0.5;
    char c = 'a';
    boolean z = false;
    int[] counts = new int[4];
    Object last = null;
    for (int i = 0; i < 200_000; i++) {
      b += 3;
      f += 0.25f;
      j = j * 31 + i;
      d = d * 0.999 + i;
      c += 7;
      z ^= true;
      counts[i & 3]++;
      if (i % 1000 == 0) last = i;
    }
    return Arrays.asList(b, f, j, d, (int) c, z, Arrays.toString(counts), last, text).toString();
  }

  static long nestedUnderLock(Object lock) {
    long sum = 0;
    synchronized (lock) {
      try {
        for (int i = 0; ; i++)
          for (int j = 0; j < 300; j++) {
            int k = j;
            do sum += 1000 / (400 - i) + k;
            while ((k >>= 3) > 0);
          }
      } catch (ArithmeticException e) {
        lock.notifyAll();
      }
    }
    return sum;
  }

  /** The loop runs with the builder and a long waiting on the operand stack. */
  static String loopInsideAnExpression(int rounds) {
    return new StringBuilder("stack ")
        .append(
            (1L << 40) * rounds
                + switch (rounds) {
                  case 0 -> 0;
                  default -> {
                    int hash = 0;
                    for (int i = 0; i < rounds; i++) hash = hash * 33 + new int[] {i}[0];
                    yield hash;
                  }
                })
        .toString();
  }

  static long churn() {
    Node[] old = new Node[256];
    Vector position = new Vector(0, 0), escaped = null;
    for (int i = 0; i < 600_000; i++) {
      Node young = new Node(new Node(null, i), new long[i & 15].length);
      young.next.next = i % 5 == 0 ? null : old[i & 255];
      old[i & 255] = young;
      position = position.plus(new Vector(1, 0.5));
      if (i == 500_000) escaped = position;
    }
    long sum = (long) (position.x + escaped.y);
    for (Node head : old)
      for (Node node = head; node != null; node = node.next) sum = sum * 3 + node.value;
    return sum;
  }

  public static void main(String[] args) throws Exception {
    Thread spinner =
        Thread.ofPlatform()
            .start(
                () -> {
                  int[] held = {5};
                  while (!released) {}
                  System.out.println(held[0]);
                });
    System.out.println(everyType((byte) 1, 2f, "untouched"));
    System.out.println(nestedUnderLock(args) + " " + Thread.holdsLock(args));
    System.out.println(loopInsideAnExpression(200_000));
    System.out.println(churn());
    released = true;
    spinner.join();
    int wraps = 0;
    for (int i = Integer.MAX_VALUE - 100_000; i > 0; i++) wraps++;
    System.out.println(wraps);
  }
}
