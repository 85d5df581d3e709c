// stress: 2000

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** Each kind of lambda and method reference, with the adaptations that the metafactory makes. */
public class Lambdas {
  interface Marker {}

  interface General<T> {
    T apply(T value);
  }

  interface Special {
    String apply(String value);
  }

  interface Bridged extends General<String>, Special {}

  static class Base {
    String who() {
      return "base";
    }
  }

  static class Sub extends Base {
    @Override
    String who() {
      return "sub";
    }

    Supplier<String> inherited() {
      return super::who;
    }

    Supplier<String> own() {
      return () -> who() + secret();
    }

    private String secret() {
      return "!";
    }
  }

  static long widen(long value) {
    return value << 33;
  }

  static String join(String... parts) {
    return String.join("/", parts);
  }

  static Runnable constant() {
    return () -> {};
  }

  static Supplier<String> capture(byte b, char c, long j, float f, double d, boolean z, Object l) {
    return () -> "" + b + c + j + f + d + z + l;
  }

  static Object roundTrip(Object value) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  public static void main(String[] args) {
    show("captures", () -> capture((byte) -1, 'c', 1L << 40, 1.5f, 2.5, true, null).get());
    show("one instance without captures", () -> constant() == constant());
    show(
        "receivers",
        () ->
            List.of(
                new Sub().inherited().get(),
                new Sub().own().get(),
                ((Function<Base, String>) Base::who).apply(new Sub())));
    show(
        "constructors",
        () ->
            new Object[] {
              ((Function<String, StringBuilder>) StringBuilder::new).apply("x"),
              ((IntFunction<long[][]>) long[][]::new).apply(2),
              ((UnaryOperator<int[]>) int[]::clone).apply(new int[] {1})
            });
    Function<Integer, Object> boxing = Lambdas::widen;
    show("unbox, widen, box", () -> boxing.apply(3));
    show(
        "unbox null",
        () -> {
          try {
            return boxing.apply(null);
          } catch (NullPointerException e) {
            return "null";
          }
        });
    show("wrong argument", () -> ((Function) boxing).apply("text"));
    show(
        "widen the result", () -> ((ToDoubleFunction<String>) String::length).applyAsDouble("abc"));
    show(
        "drop the result",
        () -> {
          ((LongConsumer) Lambdas::widen).accept(1);
          return "dropped";
        });
    show("varargs", () -> ((BinaryOperator<String>) Lambdas::join).apply("a", "b"));
    show("interface method", () -> ((ToIntFunction<List<?>>) List::size).applyAsInt(List.of(1, 2)));
    show(
        "null receiver",
        () -> {
          String none = null;
          return (Supplier<String>) none::trim;
        });
    Function<Integer, Function<Integer, IntUnaryOperator>> curried = a -> b -> c -> a * b + c;
    show("curried", () -> curried.apply(2).apply(3).andThen(x -> -x).applyAsInt(4));
    Bridged bridged = value -> value + "!";
    show(
        "bridges",
        () ->
            List.of(
                ((General<String>) bridged).apply("general"),
                ((Special) bridged).apply("special")));
    Object marked = (Runnable & Marker) () -> {};
    Class<?> type = marked.getClass();
    show(
        "class",
        () ->
            new Object[] {
              type.getInterfaces(),
              type.isHidden(),
              type.isSynthetic(),
              type.getNestHost(),
              type.getCanonicalName(),
              type.getName().startsWith("Lambdas$$Lambda/0x")
            });
    long offset = 1L << 33;
    show(
        "serializable",
        () ->
            ((LongUnaryOperator) roundTrip((LongUnaryOperator & Serializable) x -> x + offset))
                .applyAsLong(1));
    show(
        "serializable comparator",
        () ->
            ((Comparator<String>)
                    roundTrip(
                        Comparator.comparing(
                            (Function<String, Integer> & Serializable) String::length)))
                .compare("aa", "b"));
    show("not serializable", () -> marked instanceof Serializable);
    show(
        "by hand",
        () -> {
          MethodHandles.Lookup lookup = MethodHandles.lookup();
          MethodType shape = MethodType.methodType(long.class, long.class);
          CallSite site =
              LambdaMetafactory.metafactory(
                  lookup,
                  "applyAsLong",
                  MethodType.methodType(LongUnaryOperator.class),
                  shape,
                  lookup.findStatic(Lambdas.class, "widen", shape),
                  shape);
          return ((LongUnaryOperator) site.getTarget().invokeExact()).applyAsLong(1);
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
