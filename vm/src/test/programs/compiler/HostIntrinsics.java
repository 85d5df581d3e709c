// compiled: digest
// stress: 2000
// Each JDK method that compiled code replaces, on random and on wrong arguments. The interpreter
// runs the JDK's own bytecode for the same inputs.
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;

public class HostIntrinsics {
  static final Random RANDOM = new Random(7);

  static void digest(String label, int rounds, Supplier<Object> step) {
    long sum = 0;
    int failures = 0;
    for (int i = 0; i < rounds; i++) {
      Object result;
      try {
        result = step.get();
      } catch (RuntimeException e) {
        result = e.getClass().getName();
        failures++;
      }
      sum = sum * 31 + Arrays.deepHashCode(new Object[] {result});
    }
    System.out.println(label + " " + sum + ", failures " + failures);
  }

  static int upTo(int bound) {
    return RANDOM.nextInt(bound + 1);
  }

  /** Mostly valid. */
  static int place(int length) {
    return RANDOM.nextInt(200) == 0 ? RANDOM.nextInt(-2, length + 3) : upTo(length / 2);
  }

  static String text(String alphabet, int longest) {
    StringBuilder text = new StringBuilder();
    for (int i = upTo(longest); i > 0; i--)
      text.append(alphabet.charAt(RANDOM.nextInt(alphabet.length())));
    return text.toString();
  }

  static byte[] bytes(int longest) {
    byte[] bytes = new byte[upTo(longest)];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /** A few are longer than the host sorts at once. */
  static Object sorted() {
    int length = RANDOM.nextInt(300) == 0 ? 40_000 : upTo(120);
    int[] ints = RANDOM.ints(length, -5000, 5000).toArray();
    long[] longs = RANDOM.longs(length).toArray();
    Arrays.sort(ints, place(length), length - place(length));
    Arrays.sort(longs, place(length), length - place(length));
    return new Object[] {ints, longs};
  }

  static Object arithmetic() {
    long a = RANDOM.nextLong(), b = RANDOM.nextLong();
    float[] floats = {0f, -0f, Float.NaN, Float.NEGATIVE_INFINITY, a, b};
    float x = floats[upTo(5)], y = floats[upTo(5)];
    return new Object[] {
      Long.reverse(a),
      Long.compress(a, b),
      Long.expand(a, b),
      Math.abs(a),
      Integer.reverse((int) a),
      Integer.compress((int) a, (int) b),
      Integer.expand((int) a, (int) b),
      Math.min(x, y),
      Math.max(x, y),
      Math.abs(x),
      StrictMath.sqrt(x)
    };
  }

  static BigInteger number() {
    BigInteger ones = BigInteger.ONE.shiftLeft(32 * upTo(30)).subtract(BigInteger.ONE);
    return RANDOM.nextInt(4) == 0 ? ones : new BigInteger(upTo(1200), RANDOM);
  }

  static Object copyWithin(Object array) {
    int length = Array.getLength(array);
    System.arraycopy(array, place(length), array, place(length), place(length));
    return array;
  }

  public static void main(String[] args) throws Exception {
    digest("sort", 1500, HostIntrinsics::sorted);
    digest("arithmetic", 3000, HostIntrinsics::arithmetic);
    arrays();
    strings();
    for (String algorithm : "MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA3-256".split(" ")) {
      MessageDigest hash = MessageDigest.getInstance(algorithm);
      digest(
          algorithm,
          150,
          () -> {
            hash.update(bytes(100));
            return hash.digest(bytes(upTo(30) == 0 ? 9000 : 400));
          });
    }
    // Long enough for the host to move to its own machine code for the block function.
    MessageDigest sha = MessageDigest.getInstance("SHA-512");

    digest("long SHA-512", 20, () -> sha.digest(new byte[100_000]));
    digest("multiply", 2500, () -> number().multiply(number()));
    digest("square", 2500, () -> number().pow(2));
    digest("modPow", 40, () -> number().modPow(BigInteger.valueOf(65537), number().setBit(0)));
    digest(
        "bits",
        3000,
        () -> {
          long x = RANDOM.nextLong() >> upTo(63) << upTo(63);
          return new long[] {
            Long.bitCount(x),
            Long.numberOfLeadingZeros(x),
            Long.numberOfTrailingZeros(x),
            Long.reverseBytes(x),
            Integer.bitCount((int) x),
            Integer.numberOfLeadingZeros((int) x),
            Integer.numberOfTrailingZeros((int) x),
            Integer.reverseBytes((int) x),
            Math.multiplyHigh(x, ~x),
            Math.unsignedMultiplyHigh(x, ~x),
            Math.min(x, 5),
            Math.max((int) x, 5),
            Math.abs((int) x)
          };
        });
    double[] corners = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, -0.5, 2.5, 1e300};
    digest(
        "maths",
        3000,
        () -> {
          double x =
              RANDOM.nextBoolean()
                  ? corners[RANDOM.nextInt(corners.length)]
                  : RANDOM.nextGaussian() * 9;
          return new double[] {
            Math.sqrt(x),
            Math.cbrt(x),
            Math.sin(x),
            Math.cos(x),
            Math.tan(x),
            Math.tanh(x),
            Math.atan2(x, 2),
            Math.exp(x),
            Math.log(x),
            Math.log10(x),
            Math.pow(x, 3),
            Math.floor(x),
            Math.ceil(x),
            Math.rint(x),
            (double) Math.round(x),
            Math.fma(x, x, 1),
            Math.abs(x),
            Math.min(x, 0.0),
            Math.max(x, -0.0)
          };
        });
  }

  static void arrays() {
    digest(
        "copy bytes",
        3000,
        () -> {
          byte[] bytes = bytes(50);
          System.arraycopy(
              bytes, place(bytes.length), bytes, place(bytes.length), place(bytes.length));
          return bytes;
        });
    digest(
        "copy any",
        3000,
        () ->
            copyWithin(
                switch (upTo(3)) {
                  case 0 -> text("abc", 30).toCharArray();
                  case 1 -> RANDOM.longs(upTo(9)).toArray();
                  case 2 -> RANDOM.ints(upTo(12)).toArray();
                  default -> text("ab,", 30).split(",");
                }));
    digest(
        "copy between types",
        3000,
        () -> {
          Object[] all = {
            new String[] {"a", "b"},
            new Object[] {"c", 1},
            new Integer[] {2, 3},
            new int[2],
            new float[2],
            "text",
            null
          };
          Object target = all[upTo(6)];
          System.arraycopy(all[upTo(6)], 0, target, 0, upTo(2));
          return target;
        });
    digest(
        "mismatch",
        3000,
        () -> {
          byte[] a = bytes(70);
          byte[] b = Arrays.copyOf(a, a.length + upTo(1));
          if (a.length > 0 && RANDOM.nextBoolean()) b[RANDOM.nextInt(a.length)]++;
          long[] c = RANDOM.longs(upTo(9), 0, 2).toArray();
          return new int[] {
            Arrays.mismatch(a, b),
            Arrays.compare(a, b),
            Arrays.hashCode(a),
            Arrays.mismatch(c, new long[c.length])
          };
        });
    digest(
        "fill and clone",
        3000,
        () -> {
          int[] ints = upTo(300) == 0 ? null : new int[upTo(20)];
          byte[] bytes = bytes(20);
          Arrays.fill(ints, RANDOM.nextInt());
          Arrays.fill(bytes, (byte) RANDOM.nextInt());
          return new Object[] {ints.clone(), bytes.clone(), text("a,", 9).split(",").clone()};
        });
    Class<?>[] types = {int.class, String.class, byte[].class, void.class, null};
    digest(
        "new array",
        3000,
        () -> Array.newInstance(types[upTo(4)], upTo(5) - 1).getClass().getName());
  }

  static void strings() {
    digest(
        "compare",
        3000,
        () -> {
          String common = text("a\u00e9", 20);
          String a = common + text("a\u00ff", 2);
          String b = common + text("a\u00ff", 2);
          return new int[] {a.compareTo(b), Objects.equals(a, b) ? 1 : 0, a.hashCode()};
        });
    digest(
        "search",
        3000,
        () -> {
          String text = text("ab\u0000\u0001\u0080", 40);
          return new int[] {
            text.indexOf(1, place(text.length())),
            text.indexOf(0x80),
            text.indexOf(0x180),
            text.indexOf(text("ab", 3), place(text.length()))
          };
        });
    digest(
        "recode",
        3000,
        () -> {
          String text = text(RANDOM.nextBoolean() ? "abcdefghij\u00e9" : "abcdefghij\u4e16", 30);
          byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
          return new Object[] {
            utf8,
            new String(utf8, StandardCharsets.UTF_8),
            new String(text.toCharArray()),
            text.toUpperCase(Locale.ROOT),
            StandardCharsets.UTF_8.encode(CharBuffer.wrap(text.toCharArray())).limit()
          };
        });
  }
}
