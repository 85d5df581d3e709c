import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;

/** Plain bytecode: calls, switches, exceptions, arrays and allocation, with little library code. */
public final class Language {
  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "queens",
            () -> queens(11, 0, 0, 0),
            "recursion",
            Language::recursion,
            "switch",
            Language::machine,
            "exceptions",
            Language::exceptions,
            "matrix",
            Language::matrix,
            "editdistance",
            Language::editDistance,
            "temporaries",
            Language::temporaries,
            "survivors",
            Language::survivors,
            "patterns",
            Language::patterns,
            "script",
            Language::script));
  }

  static long queens(int size, int columns, int rising, int falling) {
    int all = (1 << size) - 1;
    if (columns == all) return 1;
    long solutions = 0;
    for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1) {
      int bit = free & -free;
      solutions += queens(size, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
    }
    return solutions;
  }

  static long recursion() {
    return ackermann(3, 8);
  }

  static int ackermann(int m, int n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
  }

  /** A register machine that runs a random program. */
  static long machine() {
    int[] program = new Random(1).ints(509, 0, 1 << 16).toArray();
    long[] registers = new long[16];
    long value = 1;
    for (int step = 0, at = 0; step < 3_000_000; step++) {
      int word = program[at];
      int register = word >> 4 & 15;
      at = at + 1 == program.length ? 0 : at + 1;
      switch (word & 15) {
        case 0 -> value += registers[register];
        case 1 -> value -= registers[register];
        case 2 -> value *= registers[register] | 1;
        case 3 -> value ^= registers[register];
        case 4 -> value = Long.rotateLeft(value, register);
        case 5 -> value += word;
        case 6 -> value = ~value;
        case 7 -> value ^= value >>> 29;
        case 8 -> registers[register] = value;
        case 9 -> registers[register]++;
        case 10 -> registers[register] ^= word;
        case 11 -> value += (byte) registers[register];
        case 12 -> value += value % 1_000_003;
        case 13 -> value += Long.bitCount(value);
        case 14 -> registers[register] -= value >> 7;
        default -> registers[register] = -registers[register];
      }
    }
    return value;
  }

  static final class Escape extends Exception {
    final int value;

    Escape(int value, boolean withTrace) {
      super(null, null, false, withTrace);
      this.value = value;
    }
  }

  static int descend(int depth, int value) throws Escape {
    if (depth == 0) throw new Escape(value, value % 16 == 0);
    return descend(depth - 1, value) + 1;
  }

  static long exceptions() {
    long sum = 0;
    for (int i = 0; i < 20_000; i++) {
      try {
        sum += descend(i % 5, i);
      } catch (Escape escape) {
        sum += escape.value;
      }
    }
    return sum;
  }

  static long matrix() {
    int size = 220;
    double[][] left = new double[size][size],
        right = new double[size][size],
        product = new double[size][size];
    for (int i = 0; i < size; i++)
      for (int j = 0; j < size; j++) {
        left[i][j] = i - 0.5 * j;
        right[i][j] = 1.0 / (i + j + 1);
      }
    for (int i = 0; i < size; i++)
      for (int j = 0; j < size; j++) {
        double sum = 0;
        for (int k = 0; k < size; k++) sum += left[i][k] * right[k][j];
        product[i][j] = sum;
      }
    return Arrays.deepHashCode(product);
  }

  static long editDistance() {
    String from = "kitten sat on a mitten ".repeat(80), to = "sitting cats are smitten".repeat(80);
    int[] previous = new int[to.length() + 1], current = new int[to.length() + 1];
    Arrays.setAll(previous, j -> j);
    for (int i = 1; i <= from.length(); i++) {
      current[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = previous[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
      }
      int[] spare = previous;
      previous = current;
      current = spare;
    }
    return previous[to.length()];
  }

  record Complex(double re, double im) {
    Complex plus(Complex other) {
      return new Complex(re + other.re, im + other.im);
    }

    Complex squared() {
      return new Complex(re * re - im * im, 2 * re * im);
    }
  }

  /** Small objects that die at once. */
  static long temporaries() {
    long steps = 0;
    for (int y = 0; y < 200; y++)
      for (int x = 0; x < 300; x++) {
        Complex point = new Complex(x / 100.0 - 2, y / 100.0 - 1), z = point;
        for (int i = 0; i < 100 && z.re * z.re + z.im * z.im < 4; i++, steps++)
          z = z.squared().plus(point);
      }
    return steps;
  }

  record Link(long[] payload, Link next) {}

  /** Objects that live long enough to be copied, and stores into a large array. */
  static long survivors() {
    Link[] table = new Link[1 << 16];
    for (int i = 0, slot = 1; i < 1_000_000; i++) {
      slot = (slot * 25173 + 13849) & (table.length - 1);
      table[slot] = new Link(new long[i & 7], i % 3 == 0 ? null : table[slot]);
    }
    long sum = 0;
    for (Link head : table)
      for (Link link = head; link != null; link = link.next) sum += link.payload.length;
    return sum;
  }

  sealed interface Term {}

  record Constant(long value) implements Term {}

  record Variable() implements Term {}

  record Sum(Term left, Term right) implements Term {}

  record Product(Term left, Term right) implements Term {}

  static Term derive(Term term) {
    return switch (term) {
      case Constant _ -> new Constant(0);
      case Variable _ -> new Constant(1);
      case Sum(Term left, Term right) -> new Sum(derive(left), derive(right));
      case Product(Term left, Term right) ->
          new Sum(new Product(derive(left), right), new Product(left, derive(right)));
    };
  }

  static long patterns() {
    Term term = new Variable();
    for (int i = 0; i < 5; i++) term = new Product(new Sum(new Variable(), new Constant(i)), term);
    for (int i = 0; i < 7; i++) term = derive(term);
    return term.hashCode();
  }

  /** A node of a dynamically typed language, which runs as a tree of closures over boxed values. */
  interface Node {
    Object run(Object[] frame);
  }

  static Node arithmetic(Node left, Node right, LongBinaryOperator operator) {
    return frame -> operator.applyAsLong((Long) left.run(frame), (Long) right.run(frame));
  }

  static long script() {
    Node[] function = new Node[1];
    Node argument = frame -> frame[0];
    LongFunction<Node> literal =
        value -> {
          Object boxed = value;
          return frame -> boxed;
        };
    LongFunction<Node> callWithLess =
        less -> {
          Node operand = arithmetic(argument, literal.apply(less), (a, b) -> a - b);
          return frame -> function[0].run(new Object[] {operand.run(frame)});
        };
    Node isSmall = arithmetic(argument, literal.apply(3), (a, b) -> a < b ? 1 : 0);
    Node otherwise = arithmetic(callWithLess.apply(1), callWithLess.apply(3), Long::sum);
    function[0] = frame -> (isSmall.run(frame).equals(1L) ? argument : otherwise).run(frame);
    return (Long) function[0].run(new Object[] {33L});
  }
}
