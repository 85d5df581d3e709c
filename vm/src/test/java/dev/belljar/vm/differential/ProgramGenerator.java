package dev.belljar.vm.differential;

import dev.belljar.vm.differential.Expressions.Numeric;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes a subclass of {@code Support} from a seed. It always compiles and ends: loops are counted,
 * methods call only earlier ones, and each jump sits under a condition.
 */
final class ProgramGenerator {
  private static final int METHODS = 3;

  private final Random random;
  private final StringBuilder text = new StringBuilder();
  private final List<Numeric> methods = new ArrayList<>();
  private final List<String> loops = new ArrayList<>();
  private final Expressions expressions;
  private Numeric result;
  private int names;

  private ProgramGenerator(int seed) {
    // Neighbouring seeds would start alike.
    random = new Random(seed * 0x9e3779b97f4a7c15L);
    expressions = new Expressions(random, methods);
  }

  static String className(int seed) {
    return "Seed" + seed;
  }

  static String generate(int seed) {
    ProgramGenerator generator = new ProgramGenerator(seed);
    generator.line("class " + className(seed) + " extends Support {");
    generator.line(
        """
        static int iStatic = 5; static long lStatic = -3; static float fStatic = 1.5f; static double dStatic = 9;
        byte[] bArray = {1, -2, 3, 4}; char[] cArray = {'a', 65535, 1, 2}; short[] sArray = {9, -300, 1, 2};
        int[] iArray = {3, 1, 4, 1}; long[] lArray = new long[4]; float[] fArray = new float[4];
        double[] dArray = {0.5, 1, 2, 3}; int[] wide = new int[300]; int[] other = new int[300]; int[] row = new int[40]; byte[] bytes = new byte[41];
        Node[] nodes = {new Node(4, null), new Leaf(5, null), new Leaf(6, new Node(7, null)), new Node(8, null)};\
        """);
    for (int i = 0; i < METHODS; i++) {
      generator.method("m" + i, generator.expressions.type());
    }
    generator.method("entry", Numeric.LONG);
    generator.line("}");
    return generator.text.toString();
  }

  private void method(String name, Numeric type) {
    result = type;
    line(type.keyword + " " + name + "(int i, long l, float f, double d, Node n) {");
    line("if (--fuel < 0) return i;");
    line(
        "int i2 = i + 3; long l2 = l >> 5; float f2 = i; double d2 = d + f; Node n2 = new Leaf(i, n);");
    for (int left = 2 + random.nextInt(3); left > 0; left--) {
      // Most statements get a handler, so that one fault does not hide all that follows.
      if (random.nextInt(4) == 0) {
        statement(3);
      } else {
        tryStatement(3);
      }
    }
    if (!methods.isEmpty()) {
      line("mix(m" + (methods.size() - 1) + "(i2, l2, f2, d2, n2));");
    }
    line("mix(i + i2 + l + l2); mix(f); mix(f2); mix(d); mix(d2); mix(n2);");
    line("return " + expressions.of(type, 2) + ";");
    line("}");
    methods.add(type);
  }

  private void block(String head, int depth) {
    line(head + " {");
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      statement(depth - 1);
    }
    line("}");
  }

  private void statement(int depth) {
    Numeric type = expressions.type();
    switch (random.nextInt(depth > 0 ? 21 : 8)) {
      case 0, 1 ->
          line(
              expressions.variable(type, 2)
                  + " "
                  + expressions.operator(type)
                  + "= "
                  + expressions.of(type, 3)
                  + ";");
      case 2 ->
          line(
              type.letter
                  + expressions.pick("", "2", "Static")
                  + " = "
                  + expressions.of(type, 3)
                  + ";");
      case 3, 4 -> line("mix(" + expressions.of(type, 3) + ");");
      case 5 ->
          line(
              expressions.pick("n", "n2", "n.next", "nodes[" + expressions.index(1) + "]")
                  + " = "
                  + expressions.node(2)
                  + ";");
      case 6 -> allocate(type);
      case 7 -> line("if (" + expressions.condition(1) + ") " + jump());
      case 8, 9 -> {
        block("if (" + expressions.condition(2) + ")", depth);
        if (random.nextBoolean()) {
          block("else", depth);
        }
      }
      case 10, 11 -> loop(depth);
      case 12 -> switchStatement(depth);
      case 13 -> tryStatement(depth);
      case 14, 15 -> sweep();
      case 16 -> elementWise();
      case 17 -> accumulate(type);
      case 18, 19 -> temporaries(depth);
      default -> block("synchronized (" + expressions.node(1) + ")", depth);
    }
  }

  private void allocate(Numeric type) {
    String length = "[4 + " + expressions.of(Numeric.INT, 1) + " % 6]";
    line(
        switch (random.nextInt(4)) {
          case 0 -> type.letter + "Array = new " + type.keyword + length + ";";
          case 1 ->
              type.letter
                  + "Array = (new "
                  + type.keyword
                  + "[3]"
                  + length
                  + ")["
                  + expressions.index(0)
                  + "];";
          case 2 ->
              "nodes = new "
                  + expressions.pick("Node", "Leaf")
                  + "[] {(Leaf) n2, new Leaf(i, n), new Leaf(i2, n2), null};";
          default -> type.letter + "Array = " + type.letter + "Array.clone();";
        });
  }

  private String jump() {
    return switch (random.nextInt(loops.isEmpty() ? 2 : 5)) {
      case 0 -> "return " + expressions.of(result, 2) + ";";
      case 1 -> "throw new Fault(" + expressions.of(Numeric.INT, 1) + ");";
      default ->
          expressions.pick("break ", "continue ") + loops.get(random.nextInt(loops.size())) + ";";
    };
  }

  private void loop(int depth) {
    String name = "k" + names++;
    int count = 1 + random.nextInt(loops.isEmpty() ? 20 : 4);
    loops.add(name);
    block(
        name
            + ": for (int "
            + name
            + " = 0; "
            + name
            + " < "
            + count
            + "; "
            + name
            + "++, i2 += "
            + name
            + ")",
        depth);
    loops.removeLast();
  }

  /**
   * A loop of the kind that loses its range checks, with ends that are now and then just outside.
   */
  private void sweep() {
    String k = "k" + names++;
    String low = expressions.pick("0", "1", "(i & 1)", "(i2 % 7 == 0 ? -1 : 2)");
    String high = expressions.pick("18", "38", "row.length", "row.length - 1", "(33 + (i & 7))");
    String head =
        expressions.pick(
            "# = L; # < H; #++",
            "# = L; # <= H; #++",
            "# = L; # != H; #++",
            "# = L; H > #; # += 2",
            "# = L; # < H; # += 1 + (i & 1)",
            "# = H; # > L; #--",
            "# = H - 1; # >= L; # -= 3");
    StringBuilder loop = new StringBuilder("for (int " + head + ") {");
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      String element =
          expressions.pick("row", "bytes")
              + expressions.pick(
                  "[#]",
                  "[#]",
                  "[# + 1]",
                  "[# - L]",
                  "[39 - #]",
                  "[# * 2]",
                  "[l2 > 0 ? # : 0]",
                  "[row[#] & 31]");
      loop.append(expressions.pick("", "", "if (# > 2) ", "if (# == i % 90) break; "))
          .append(expressions.pick("l += " + element, element + " += #", element + " = (byte) l"))
          .append(';');
    }
    line(loop.toString().replace("#", k).replace("L", low).replace("H", high) + "}");
  }

  /** A loop of the kind that is vectorised, over arrays that are now and then the same. */
  private void elementWise() {
    String[] arrays = {"wide", "other", "other", "same"};
    String[] indices = {"[#]", "[#]", "[# + 1]", "[# - 1]", "[# + gap]", "[gap + # + 2]"};
    String end = expressions.pick("290", "wide.length - 4", "297 + gap");
    String loop =
        "{ int gap = i % 3; int[] same = (i2 & 3) == 0 ? wide : other; wide[7] += i; other[9] ^= i2;"
            + expressions.pick(
                " for (int # = 2; # < " + end + "; #++) {",
                " for (int # = " + end + " - 1; # >= 2; #--) {");
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      loop +=
          expressions.pick(arrays)
              + expressions.pick(indices)
              + expressions.pick(" = ", " += ", " ^= ")
              + expressions.pick(arrays)
              + expressions.pick(indices)
              + expressions.pick(" * 3;", " >> 1;", " + i;", " - #;");
    }
    loop += "} mix(java.util.Arrays.hashCode(wide) - java.util.Arrays.hashCode(other)); }";
    line(loop.replace("#", "k" + names++));
  }

  /** A loop that updates fixed places, which now and then have other names too. */
  private void accumulate(Numeric type) {
    String[] places = {"@Array[1]", "@Array[1]", "@Array[i & 3]", "@Static", "n.@", "n2.@"};
    StringBuilder loop = new StringBuilder("for (int # = 0; # < 12; #++) {");
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      loop.append(expressions.pick("", "", "if (# % 3 == 0) ", "if (# == i % 40) "))
          .append(expressions.pick(places))
          .append(expressions.pick(" += ", " -= ", " = "))
          .append(expressions.pick(expressions.pick(places), "#", "100 / (# - i2)"))
          .append(';');
    }
    line(loop.toString().replace("#", "k" + names++).replace("@", type.letter) + "}");
  }

  /** New objects that are changed, merged and compared, and escape on some paths or on none. */
  private void temporaries(int depth) {
    String suffix = "_" + names++;
    line("{ Node a# = new Node(i, n), b# = new Leaf(i2, a#);".replace("#", suffix));
    line("Object[] c# = {i * 9, b#}; Integer d# = i * 9;".replace("#", suffix));
    for (int left = 2 + random.nextInt(4); left > 0; left--) {
      if (random.nextInt(4) == 0) {
        statement(depth - 1);
      }
      String head =
          expressions.pick(
              "",
              "",
              "if ((i2 & 1) == 0) ",
              "for (int k = 0; k < 3; k++) ",
              "if (i > 30) ",
              "for (int k : sArray) ");
      String action =
          expressions.pick(
              "a# = new Node(a#.i + a#.b, a#.next);",
              "a#.b += 100;",
              "b#.next.i++;",
              "b# = a#;",
              "b#.l = a#.weigh(3);",
              "n2 = a#;",
              "n2.i += 7;",
              "mix(a#);",
              "c#[1] = a#;",
              "c#[i & 1] = d#;",
              "d# += 40;",
              "mix(c#[0] == d# ? 1 : a# == b# ? 2 : 3);",
              "mix(c#[1].getClass() == Leaf.class ? ((Leaf) c#[1]).i : 5);");
      line(head + action.replace("#", suffix));
    }
    line(
        expressions
            .pick("mix(a#.i + a#.b + d#); }", "mix(b#.i + b#.l + (Integer) c#[0]); }", "}")
            .replace("#", suffix));
  }

  /** Keys that are close together give a tableswitch, and others a lookupswitch. */
  private void switchStatement(int depth) {
    int step = random.nextBoolean() ? 1 : 100;
    line("switch (" + expressions.of(Numeric.INT, 1) + " % 4 * " + step + ") {");
    for (int key = -1; key <= 2; key++) {
      block(key == 2 ? "default:" : "case " + key * step + ":", depth - 1);
      line(expressions.pick("break;", "break;", ""));
    }
    line("}");
  }

  private void tryStatement(int depth) {
    block("try", depth);
    if (random.nextBoolean()) {
      String narrow =
          expressions.pick(
              "ArithmeticException",
              "NullPointerException",
              "Fault",
              "IndexOutOfBoundsException | ClassCastException");
      block("catch (" + narrow + " e" + names++ + ")", 1);
    }
    if (random.nextInt(5) > 0) {
      String name = "e" + names++;
      line(
          "catch (RuntimeException "
              + name
              + ") { mix("
              + expressions.pick(name, name, "i2++")
              + "); }");
      if (random.nextInt(3) > 0) {
        return;
      }
    }
    block("finally", 1);
  }

  private void line(String line) {
    text.append(line).append('\n');
  }
}
