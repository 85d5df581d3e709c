// stress: 20000
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/**
 * The call sites that Belljar links without their bootstrap methods must not look any different.
 */
public class SpunCallSites {
  interface Marker {}

  interface General<T> {
    T get(T value);
  }

  interface Special {
    String get(String value);
  }

  interface Bridged extends General<String>, Special {}

  interface Portable<T, R> extends Function<T, R>, Serializable {}

  interface Reentrant {
    Reentrant FIRST = make();

    void run();

    default void unused() {}
  }

  static class Plain {
    protected int shielded() {
      return 7;
    }

    private String secret() {
      return "secret";
    }
  }

  static class Derived extends Plain {
    IntSupplier ofSuper() {
      return super::shielded;
    }
  }

  record Loud(String name) {
    @Override
    public boolean equals(Object other) {
      System.out.println("equals " + name);
      return true;
    }

    @Override
    public int hashCode() {
      System.out.println("hashCode " + name);
      return 1;
    }

    @Override
    public String toString() {
      System.out.println("toString " + name);
      return name.isEmpty() ? null : name;
    }
  }

  record Empty() {}

  record Pair(Object left, Object right) {}

  record Everything(
      boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

  enum Colour {
    RED,
    GREEN {
      @Override
      public String toString() {
        return "RED";
      }
    },
    BLUE
  }

  public static void main(String[] args) throws Exception {
    lambdaShapes();
    lambdaConversions();
    lambdaSerialization();
    for (String text : new String[] {null, "", "é", "\u20ac\ud800"})
      concatenation(text, 'x', Integer.MIN_VALUE, Long.MIN_VALUE);
    concatenation("a", '\u20ac', 0, 12345678901L);
    records();
    for (Object each :
        new Object[] {
          null,
          "",
          "text",
          5,
          50,
          'c',
          new int[0],
          new Pair(1, "x"),
          new Pair("x", 1),
          Colour.GREEN,
          1.5
        }) System.out.println(describe(each));
    for (Colour each : new Colour[] {null, Colour.RED, Colour.GREEN, Colour.BLUE})
      System.out.println(describeColour(each));
    for (String each : new String[] {"one", "three", "two"})
      System.out.println(describeConstants(each, each.length(), each.charAt(0)));
  }

  static Reentrant make() {
    return () -> {};
  }

  static void lambdaShapes() {
    System.out.println((make() == make()) + " " + (Reentrant.FIRST != null));
    Supplier<Object> first = Object::new;
    Supplier<Object> second = Object::new;
    System.out.println(first.getClass() == second.getClass());
    long wide = System.in == null ? 0 : 1;
    String text = "x" + wide;
    for (Object lambda :
        List.of(
            first,
            (Runnable & Marker) () -> System.out.println(text + wide),
            (Bridged) value -> value,
            (Portable<String, String>) String::trim,
            Comparator.comparing(String::trim))) {
      Class<?> type = lambda.getClass();
      System.out.println(
          List.of(
              type.getName().replaceAll("0x\\p{XDigit}{16}$", ""),
              type.isHidden(),
              type.getModifiers(),
              type.getNestHost(),
              type.getModule().isNamed(),
              type.getProtectionDomain() == type.getNestHost().getProtectionDomain(),
              List.of(type.getInterfaces()),
              type.getDeclaredConstructors().length));
      List<String> members = new ArrayList<>();
      for (Method method : type.getDeclaredMethods())
        members.add(method.getModifiers() + " " + method.getName() + " " + method.getReturnType());
      for (Field field : type.getDeclaredFields())
        members.add(field.getModifiers() + " " + field.getName() + " " + field.getType());
      System.out.println(new TreeSet<>(members));
    }
    Runnable tracer =
        () ->
            System.out.println(
                Arrays.stream(new Throwable().getStackTrace())
                    .map(StackTraceElement::getMethodName)
                    .toList());
    tracer.run();
  }

  static <T> T same(T value) {
    return value;
  }

  static double half(double value) {
    return value / 2;
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  static void lambdaConversions() {
    System.out.println(((IntToDoubleFunction) SpunCallSites::half).applyAsDouble(3));
    System.out.println(((Function<Character, Object>) SpunCallSites::half).apply('a'));
    System.out.println(((Function<Float, Double>) SpunCallSites::half).apply(1f));
    System.out.println(((ToLongFunction<Integer>) SpunCallSites::same).applyAsLong(4));
    System.out.println(((Predicate<Boolean>) SpunCallSites::same).test(true));
    System.out.println(((LongFunction<Object>) SpunCallSites::same).apply(5).getClass());
    System.out.println(((ToDoubleFunction<String>) Integer::valueOf).applyAsDouble("6"));
    System.out.println(((ToIntFunction<Character>) Character::valueOf).applyAsInt('7'));
    ((DoubleConsumer) SpunCallSites::half).accept(1);
    System.out.println(
        ((Function<Plain, String>) Plain::secret).apply(new Derived())
            + new Derived().ofSuper().getAsInt());
    System.out.println(
        ((ToIntFunction<List<?>>) List::size).applyAsInt(List.of(1))
            + " "
            + ((Function<Marker, Object>) Marker::getClass).apply(new Marker() {}));
    attempt(() -> ((Function) (Function<String, String>) String::trim).apply(1));
    attempt(() -> ((Function<Integer, Double>) SpunCallSites::half).apply(null));
    attempt(() -> ((Function<String, String>) String::trim).apply(null));
  }

  static void lambdaSerialization() throws Exception {
    int number = System.in == null ? 0 : 3;
    List<Portable<String, Object>> lambdas =
        List.of(
            text -> text + number,
            String::length,
            CharSequence::length,
            StringBuilder::new,
            Integer::parseInt,
            new ArrayList<>(List.of("42"))::indexOf);
    for (Portable<String, Object> lambda : lambdas) {
      Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
      replace.setAccessible(true);
      System.out.println(replace.invoke(lambda));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new ObjectOutputStream(bytes).writeObject(lambda);
      @SuppressWarnings("unchecked")
      var copy =
          (Function<String, Object>)
              new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
      System.out.println(copy.apply("42"));
    }
  }

  static void concatenation(String text, char c, int i, long j) {
    byte b = (byte) (i - 1);
    boolean z = i == 0;
    for (String result :
        List.of(
            text + c + i + j + b + z + (float) i + (double) j,
            "<" + text + ">",
            "\1" + i + "\2",
            "é" + c + "a longer literal" + z,
            "\u20ac" + j,
            text + text,
            "" + b,
            "" + c,
            new Loud("a") + text + new Loud(""))) {
      // Equality depends on the coder, so this also shows that the result is as compact as it can
      // be.
      System.out.println(
          HexFormat.of().formatHex(result.getBytes(java.nio.charset.StandardCharsets.UTF_16BE))
              + " "
              + result.equals(new String(result.toCharArray())));
    }
    System.out.println((text + "") == text);
  }

  static void records() {
    Everything one =
        new Everything(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, Float.NaN, 0.0, null);
    System.out.println(one + " " + one.hashCode());
    System.out.println(
        one.equals(
            new Everything(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, Float.NaN, 0.0, null)));
    System.out.println(
        one.equals(
            new Everything(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, Float.NaN, -0.0, null)));
    System.out.println(
        one.equals(new Everything(true, (byte) -1, 'c', (short) -2, 3, 0, Float.NaN, 0.0, null))
            + " "
            + one.equals(null)
            + " "
            + one.equals(""));
    System.out.println(
        new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()));
    record Named(int id, String name) {}
    List<Named> all =
        List.of(
            new Named(1, null),
            new Named(1, "a"),
            new Named(1, new String("a")),
            new Named(1, "b"));
    for (Named each : all)
      System.out.println(
          each + " " + each.hashCode() + " " + all.stream().map(each::equals).toList());
    Pair pair = new Pair(new Loud("left"), new Loud("right"));
    System.out.println(
        pair.equals(new Pair(1, 2)) + " " + pair.equals(pair) + " " + pair.hashCode() + " " + pair);
  }

  static String describe(Object value) {
    return switch (value) {
      case null -> "null";
      case String text when text.isEmpty() -> "empty";
      case Integer number when number > 10 -> "large";
      case Pair(Integer left, String right) -> "ordered " + left + right;
      case int[] _ -> "array";
      case Colour.GREEN -> "green";
      case CharSequence _, Integer _ -> "simple";
      default -> "other";
    };
  }

  static String describeColour(Colour colour) {
    return switch (colour) {
      case null -> "none";
      case RED -> "red";
      case Colour other when other.ordinal() == 1 -> "second";
      case Colour _ -> "rest";
    };
  }

  static String describeConstants(String text, Integer number, Character letter) {
    String first =
        switch (text) {
          case "one" -> "1";
          case String other when other.length() > 3 -> "long";
          default -> "?";
        };
    String second =
        switch (number) {
          case 5 -> "five";
          case Integer _ -> "few";
        };
    return first
        + second
        + switch (letter) {
          case 'o' -> "o";
          case Character _ -> "-";
        };
  }

  static void attempt(java.util.concurrent.Callable<?> action) {
    try {
      System.out.println(action.call());
    } catch (Exception e) {
      System.out.println(e);
    }
  }
}
