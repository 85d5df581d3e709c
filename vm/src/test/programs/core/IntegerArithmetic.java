import java.util.Arrays;

/** Every int and long operator on every pair of corner values. */
public class IntegerArithmetic {
  static final int[] INTS = {
    0,
    1,
    -1,
    2,
    -2,
    7,
    -7,
    31,
    32,
    33,
    63,
    64,
    127,
    128,
    -129,
    255,
    0x7fff,
    0x8000,
    0xffff,
    0x12345678,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE
  };
  static final long[] LONGS = {
    0,
    1,
    -1,
    3,
    -3,
    63,
    64,
    65,
    1L << 31,
    1L << 32,
    -(1L << 32),
    0xffffffffL,
    0x123456789abcdefL,
    (1L << 53) + 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };

  static void row(String label, long... values) {
    System.out.println(label + " " + Arrays.toString(values));
  }

  static int comparisons(int a, int b) {
    return (a < b ? 1 : 0)
        | (a <= b ? 2 : 0)
        | (a > b ? 4 : 0)
        | (a >= b ? 8 : 0)
        | (a == b ? 16 : 0)
        | (a != b ? 32 : 0)
        | (a < 0 ? 64 : 0)
        | (a <= 0 ? 128 : 0)
        | (a > 0 ? 256 : 0)
        | (a >= 0 ? 512 : 0)
        | (a == 0 ? 1024 : 0)
        | (a != 0 ? 2048 : 0);
  }

  static int comparisons(long a, long b) {
    return (a < b ? 1 : 0)
        | (a <= b ? 2 : 0)
        | (a > b ? 4 : 0)
        | (a >= b ? 8 : 0)
        | (a == b ? 16 : 0)
        | (a != b ? 32 : 0);
  }

  static void ints(int a) {
    row("narrow " + a, -a, ~a, (byte) a, (char) a, (short) a, a / 2, a % 8, a / -1, a * 10, a / 7);
    row(
        "bits " + a,
        Integer.bitCount(a),
        Integer.numberOfLeadingZeros(a),
        Integer.numberOfTrailingZeros(a),
        Integer.reverse(a),
        Integer.reverseBytes(a),
        Integer.highestOneBit(a),
        Math.abs(a),
        Short.reverseBytes((short) a),
        Character.reverseBytes((char) a));
    for (int b : INTS) {
      row(
          a + "," + b,
          a + b,
          a - b,
          a * b,
          a & b,
          a | b,
          a ^ b,
          a << b,
          a >> b,
          a >>> b,
          comparisons(a, b),
          Math.min(a, b),
          Math.max(a, b),
          Integer.rotateLeft(a, b),
          Integer.compareUnsigned(a, b),
          Integer.compress(a, b),
          Integer.expand(a, b));
      if (b != 0)
        row(
            "divide",
            a / b,
            a % b,
            Math.floorDiv(a, b),
            Math.floorMod(a, b),
            Integer.divideUnsigned(a, b),
            Integer.remainderUnsigned(a, b));
    }
  }

  static void longs(long a) {
    row("narrow " + a, -a, ~a, (int) a, (byte) a, (char) a, a / 2, a % 8, a / -1, a / 1000);
    row(
        "bits " + a,
        Long.bitCount(a),
        Long.numberOfLeadingZeros(a),
        Long.numberOfTrailingZeros(a),
        Long.reverse(a),
        Long.reverseBytes(a),
        Math.abs(a),
        Long.hashCode(a));
    for (long b : LONGS) {
      row(
          a + "," + b,
          a + b,
          a - b,
          a * b,
          a & b,
          a | b,
          a ^ b,
          a << b,
          a >> b,
          a >>> b,
          comparisons(a, b),
          Math.multiplyHigh(a, b),
          Math.unsignedMultiplyHigh(a, b),
          Long.rotateRight(a, (int) b),
          Long.compareUnsigned(a, b));
      if (b != 0)
        row(
            "divide",
            a / b,
            a % b,
            Math.floorMod(a, b),
            Long.divideUnsigned(a, b),
            Long.remainderUnsigned(a, b));
    }
  }

  public static void main(String[] args) {
    for (int a : INTS) ints(a);
    for (long a : LONGS) longs(a);
    byte small = 127;
    short medium = -32768;
    char letter = 0;
    int counter = Integer.MAX_VALUE;
    small++;
    medium--;
    letter--;
    counter += 127;
    counter -= 128;
    counter += 32767;
    counter -= 32768;
    row("wrapping", small, medium, letter, counter, counter++ + ++counter);
    int zero = args.length;
    show("idiv", () -> 1 / zero);
    show("irem", () -> 1 % zero);
    show("ldiv", () -> 1L / zero);
    show("lrem", () -> 1L % zero);
    show("addExact", () -> Math.addExact(Integer.MAX_VALUE, 1 + zero));
    show("subtractExact", () -> Math.subtractExact(Long.MIN_VALUE, 1L + zero));
    show("multiplyExact", () -> Math.multiplyExact(1L << 32, 1L << 31));
    show("negateExact", () -> Math.negateExact(Integer.MIN_VALUE));
    show("toIntExact", () -> Math.toIntExact(1L << 31));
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
