package dev.belljar.vm.differential;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes random Java expressions over the variables that every generated method has: for each type,
 * a parameter, a local and a static field, and some arrays.
 */
final class Expressions {
  enum Numeric {
    INT(
        "int",
        "i",
        "0",
        "1",
        "-1",
        "2",
        "7",
        "31",
        "32",
        "-128",
        "255",
        "65536",
        "Integer.MIN_VALUE",
        "Integer.MAX_VALUE"),
    LONG(
        "long",
        "l",
        "0L",
        "1L",
        "-1L",
        "63L",
        "4294967296L",
        "-987654321012L",
        "Long.MIN_VALUE",
        "Long.MAX_VALUE"),
    FLOAT(
        "float",
        "f",
        "0f",
        "-0f",
        "1f",
        "2f",
        "-2.5f",
        "3e9f",
        "1e-44f",
        "Float.NaN",
        "Float.POSITIVE_INFINITY"),
    DOUBLE(
        "double",
        "d",
        "0d",
        "-0d",
        "1d",
        "0.1",
        "-7.5",
        "1e19",
        "4.9e-324",
        "Double.NaN",
        "Double.NEGATIVE_INFINITY");

    final String keyword;
    final String letter;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    final List<String> constants;

    Numeric(String keyword, String letter, String... constants) {
      this.keyword = keyword;
      this.letter = letter;
      this.constants = List.of(constants);
    }

    boolean isIntegral() {
      return this == INT || this == LONG;
    }
  }

  private final Random random;

  /** The result types of the methods {@code m0} and on that have been written and may be called. */
  private final List<Numeric> methods;

  Expressions(Random random, List<Numeric> methods) {
    this.random = random;
    this.methods = methods;
  }

  String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  Numeric type() {
    return random.nextBoolean()
        ? Numeric.INT
        : Numeric.values()[random.nextInt(Numeric.values().length)];
  }

  String operator(Numeric type) {
    return type.isIntegral()
        ? pick("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "+", "^")
        : pick("+", "-", "*", "/", "%");
  }

  /** Something that can be assigned to. An int one may be narrower than an int. */
  String variable(Numeric type, int depth) {
    String letter = type == Numeric.INT ? pick("i", "i", "b", "c", "s") : type.letter;
    return switch (random.nextInt(depth > 0 ? 8 : 5)) {
      case 0, 1 -> type.letter;
      case 2, 3 -> type.letter + "2";
      case 4 -> type.letter + "Static";
      case 5 -> node(depth - 1) + "." + letter;
      default -> letter + "Array[" + index(depth - 1) + "]";
    };
  }

  /** Mostly within the four elements that an array starts with. */
  String index(int depth) {
    return "(" + of(Numeric.INT, depth) + ")" + pick(" & 3", " & 3", " & 3", " & 1", " % 5");
  }

  String of(Numeric type, int depth) {
    if (depth <= 0) {
      return random.nextInt(3) == 0
          ? "(" + type.constants.get(random.nextInt(type.constants.size())) + ")"
          : variable(type, 0);
    }
    int next = depth - 1;
    String text =
        switch (random.nextInt(14)) {
          case 0, 1, 2, 3 -> of(type, next) + " " + operator(type) + " " + of(type, next);
          case 4 -> (type.isIntegral() ? pick("-", "~") : "-") + of(type, next);
          case 5, 6 ->
              "("
                  + (type == Numeric.INT
                      ? pick("int", "int", "byte", "char", "short")
                      : type.keyword)
                  + ") "
                  + of(type(), next);
          case 7 -> condition(next) + " ? " + of(type, next) + " : " + of(type, next);
          case 8 -> variable(type, depth) + pick("++", "--");
          case 9 -> variable(type, depth) + " " + operator(type) + "= " + of(type, next);
          case 10 -> "(" + type.keyword + ") " + call(next);
          case 11 ->
              "Math." + pick("min", "max") + "(" + of(type, next) + ", " + of(type, next) + ")";
          default -> variable(type, depth);
        };
    return "(" + text + ")";
  }

  String call(int depth) {
    if (methods.isEmpty() || random.nextInt(3) == 0) {
      return switch (random.nextInt(4)) {
        case 0 -> node(depth) + ".weigh(" + of(Numeric.LONG, depth) + ")";
        case 1 -> "((Shape) " + node(depth) + ").area(" + of(Numeric.INT, depth) + ")";
        case 2 -> pick("Math.abs", "Math.sqrt", "Math.floor") + "(" + of(type(), depth) + ")";
        default -> pick("iArray", "dArray", "nodes") + ".length";
      };
    }
    String arguments =
        Stream.of(Numeric.values())
            .map(type -> of(type, depth - 1))
            .collect(Collectors.joining(", "));
    return "m" + random.nextInt(methods.size()) + "(" + arguments + ", " + node(depth) + ")";
  }

  String condition(int depth) {
    Numeric type = type();
    return switch (random.nextInt(depth > 0 ? 8 : 6)) {
      case 0 -> "(Object) " + node(depth) + pick(" == ", " != ") + pick("null", "n", "n2");
      case 1 -> node(depth) + " instanceof Leaf";
      case 6 -> "(" + condition(depth - 1) + pick(" && ", " || ") + condition(depth - 1) + ")";
      case 7 -> "!(" + condition(depth - 1) + ")";
      default ->
          of(type, depth) + pick(" < ", " <= ", " == ", " != ", " > ", " >= ") + of(type, depth);
    };
  }

  String node(int depth) {
    return switch (random.nextInt(depth > 0 ? 10 : 4)) {
      case 0, 1 -> "n";
      case 2, 3 -> "n2";
      case 4 -> node(depth - 1) + ".next";
      case 5 -> "nodes[" + index(depth - 1) + "]";
      case 6 -> "((Leaf) " + node(depth - 1) + ")";
      default ->
          "new "
              + pick("Node", "Leaf")
              + "("
              + of(Numeric.INT, depth - 1)
              + ", "
              + node(depth - 1)
              + ")";
    };
  }
}
