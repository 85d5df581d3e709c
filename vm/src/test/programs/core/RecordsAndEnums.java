// stress: 500

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;

/** Records, sealed types, deconstruction and enums. */
public class RecordsAndEnums {
  record Empty() {}

  record Everything(
      boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

  record Pair<A, B>(A first, B second) {}

  record Range(int low, int high) {
    Range {
      if (low > high) throw new IllegalArgumentException(low + " > " + high);
    }
  }

  record Touchy(int value) {
    @Override
    public int value() {
      throw new IllegalStateException("accessor");
    }
  }

  sealed interface Term permits Literal, Sum, Unit {}

  record Literal(int value) implements Term {}

  record Sum(Term left, Term right) implements Term {}

  enum Unit implements Term {
    ZERO,
    ONE
  }

  enum Operation implements IntBinaryOperator {
    ADD {
      @Override
      public int applyAsInt(int a, int b) {
        return a + b;
      }
    },
    TIMES {
      @Override
      public int applyAsInt(int a, int b) {
        return a * b;
      }
    }
  }

  static int evaluate(Term term) {
    return switch (term) {
      case Literal(int value) -> value;
      case Sum(Literal(int a), Literal(int b)) when a == b -> 2 * a;
      case Sum(Term left, Term right) -> evaluate(left) + evaluate(right);
      case Unit.ZERO -> 0;
      case Unit.ONE -> 1;
    };
  }

  static Everything sample(float f, double d, String text) {
    return new Everything(true, (byte) -1, 'c', (short) -2, 3, 1L << 35, f, d, text);
  }

  public static void main(String[] args) {
    List<Record> records =
        List.of(
            new Empty(),
            sample(0f, 0.0, "a"),
            sample(-0f, 0.0, "a"),
            sample(Float.NaN, Double.NaN, null),
            sample(Float.NaN, Double.NaN, null),
            new Pair<>(new Range(1, 2), List.of("x")));
    for (Record record : records)
      show(
          "record",
          () -> List.of(record, record.hashCode(), records.indexOf(record), record.equals(null)));
    show("compact constructor", () -> new Range(2, 1));
    show(
        "evaluate",
        () ->
            evaluate(
                new Sum(
                    new Sum(new Literal(4), new Literal(4)), new Sum(Unit.ONE, new Literal(5)))));
    show("null component", () -> evaluate(new Sum(null, Unit.ZERO)));
    show("throwing accessor", () -> (Object) new Touchy(1) instanceof Touchy(int value));
    show(
        "components",
        () ->
            Arrays.stream(Pair.class.getRecordComponents())
                .map(part -> part + " " + part.getGenericType() + " " + part.getAccessor())
                .toList());
    show(
        "sealed",
        () ->
            new Object[] {
              Term.class.isSealed(),
              Term.class.getPermittedSubclasses(),
              Sum.class.getPermittedSubclasses(),
              Sum.class.isRecord(),
              Term.class.isRecord()
            });
    show(
        "final for good",
        () -> {
          Field low = Range.class.getDeclaredField("low");
          low.setAccessible(true);
          low.set(new Range(1, 2), 5);
          return "changed";
        });
    for (Operation operation : Operation.values())
      show(
          "enum",
          () ->
              List.of(
                  operation,
                  operation.applyAsInt(6, 7),
                  operation.getClass(),
                  operation.getClass().isEnum(),
                  operation.getDeclaringClass()));
    show("valueOf", () -> Unit.valueOf("TWO"));
    show(
        "sets and maps",
        () ->
            List.of(
                EnumSet.complementOf(EnumSet.of(Unit.ZERO)),
                new EnumMap<>(Map.of(Operation.TIMES, 1, Operation.ADD, 2))));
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
