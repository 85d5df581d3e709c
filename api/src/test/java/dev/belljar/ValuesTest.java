package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What crosses between host and guest, and what is refused. */
class ValuesTest {
  enum Colour {
    RED,
    GREEN {}
  }

  record Pair<A, B>(A first, B second) {}

  sealed interface Tree<T> {}

  record Leaf<T>(T value) implements Tree<T> {}

  record Fork<T>(List<Tree<T>> children) implements Tree<T> {}

  record Primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d) {}

  record Everything(
      Primitives primitives,
      String text,
      Colour colour,
      Set<Character> set,
      Map<String, List<Integer>> map,
      Optional<Double> present,
      Optional<String> absent,
      BigInteger integer,
      BigDecimal decimal,
      Instant instant,
      LocalDate date,
      ZonedDateTime zoned,
      Duration duration,
      DayOfWeek day,
      UUID uuid,
      Tree<String> tree,
      Pair<Long, Boolean> pair,
      String nothing) {}

  record Positive(int value) {
    Positive {
      if (value <= 0 && System.getProperty("lenient") == null)
        throw new IllegalArgumentException("not positive");
    }
  }

  interface Mirror {
    Everything echo(Everything value);

    String describe(Everything value);

    double sum(boolean z, byte b, char c, short s, int i, long j, float f, double d);

    long[][] transpose(long[][] rows);

    boolean[] negate(boolean[] flags);

    List<String> polluted();

    List<String> endless();

    byte[] bytes(int count);

    Tree<String> cyclic();

    Tree<String> doubling(int levels);

    BigDecimal power(int exponent);

    Positive positive(int value);
  }

  static final class GuestMirror implements Mirror {
    @Override
    public Everything echo(Everything value) {
      return value;
    }

    @Override
    public String describe(Everything value) {
      return value.toString();
    }

    @Override
    public double sum(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
      return (z ? 1.0 : 0.0) + b + c + s + i + (double) j + f + d;
    }

    @Override
    public long[][] transpose(long[][] rows) {
      return new long[][] {{rows[0][0], rows[1][0]}, {rows[0][1], rows[1][1]}};
    }

    @Override
    public boolean[] negate(boolean[] flags) {
      for (int i = 0; i < flags.length; i++) flags[i] = !flags[i];
      return flags;
    }

    @Override
    @SuppressWarnings("unchecked")
    public List<String> polluted() {
      return (List<String>) (List<?>) List.of(1);
    }

    @Override
    public List<String> endless() {
      return Collections.nCopies(1_000_000, "x");
    }

    @Override
    public byte[] bytes(int count) {
      return new byte[count];
    }

    @Override
    public Tree<String> cyclic() {
      Fork<String> fork = new Fork<>(new ArrayList<>());
      fork.children().add(fork);
      return fork;
    }

    @Override
    public Tree<String> doubling(int levels) {
      Tree<String> tree = new Leaf<>("x");
      for (int i = 0; i < levels; i++) tree = new Fork<>(List.of(tree, tree));
      return tree;
    }

    @Override
    public BigDecimal power(int exponent) {
      return BigDecimal.ONE.scaleByPowerOfTen(exponent);
    }

    @Override
    public Positive positive(int value) {
      return new Positive(value);
    }
  }

  interface Vague {
    Thread anything();
  }

  private static Isolate isolate;
  private static Mirror mirror;

  @BeforeAll
  static void open() {
    Limits limits = Limits.builder().valueSize(1 << 20).build();
    isolate =
        Guests.ENGINE.open(
            Settings.builder()
                .classPath(Guests.TEST_CLASSES)
                .limits(limits)
                .property("lenient", "")
                .build());
    mirror = isolate.instantiate(Mirror.class, GuestMirror.class.getName());
  }

  @AfterAll
  static void close() {
    isolate.close();
  }

  @Test
  void everyKindOfValueArrivesAndComesBack() {
    Everything value =
        new Everything(
            new Primitives(
                true, (byte) -1, '\uffff', (short) -2, -3, Long.MIN_VALUE, 1.5f, Double.NaN),
            "caf\u00e9 \u4e16 \ud800",
            Colour.GREEN,
            Set.of('a'),
            Map.of("k", Arrays.asList(1, null, 1000)),
            Optional.of(-0.0),
            Optional.empty(),
            BigInteger.TWO.pow(200).negate(),
            new BigDecimal("1.500"),
            Instant.MAX,
            LocalDate.of(2024, 2, 29),
            ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Paris]"),
            Duration.ofNanos(-1),
            DayOfWeek.MONDAY,
            new UUID(1, 2),
            new Fork<>(List.of(new Leaf<>("leaf"))),
            new Pair<>(7L, true),
            null);
    assertEquals(value.toString(), mirror.describe(value));
    assertEquals(value, mirror.echo(value));
  }

  @Test
  void primitivesKeepTheirValuesOnceTheMethodIsCompiled() {
    for (int i = 0; i < 20_000; i++)
      assertEquals(
          new GuestMirror().sum(true, (byte) -1, '\uffff', (short) -2, i, 1L << 40, 0.5f, 0.25),
          mirror.sum(true, (byte) -1, '\uffff', (short) -2, i, 1L << 40, 0.5f, 0.25));
  }

  @Test
  void arraysAreCopied() {
    assertArrayEquals(
        new long[][] {{1, 3}, {2, 4}}, mirror.transpose(new long[][] {{1, 2}, {3, 4}}));
    boolean[] flags = {true, false};
    assertArrayEquals(new boolean[] {false, true}, mirror.negate(flags));
    assertArrayEquals(new boolean[] {true, false}, flags);
  }

  @Test
  void aValueOfAnotherTypeIsRefused() {
    assertRefused("java.lang.String, but found a java.lang.Integer", mirror::polluted);
  }

  @Test
  void aLargeValueIsRefused() {
    assertEquals(1000, mirror.bytes(1000).length);
    assertRefused("1048576 bytes", () -> mirror.bytes(2 << 20));
    assertRefused("1048576 bytes", mirror::endless);
    assertRefused("1048576 bytes", () -> mirror.doubling(30));
    assertRefused("1048576 bytes", () -> mirror.power(999_999_999));
    assertRefused("1048576 bytes", () -> mirror.negate(new boolean[2 << 20]));
  }

  @Test
  void aCycleIsRefused() {
    assertRefused("limit of 64", mirror::cyclic);
  }

  @Test
  void theHostsConstructorChecksARecord() {
    assertEquals(new Positive(1), mirror.positive(1));
    assertRefused("not positive", () -> mirror.positive(-1));
  }

  @Test
  void aTypeThatCannotCrossIsNamed() {
    String message =
        assertThrows(
                IllegalArgumentException.class, () -> isolate.instantiate(Vague.class, "Unused"))
            .getMessage();
    assertTrue(message.contains("anything") && message.contains("java.lang.Thread"), message);
  }

  private static void assertRefused(String reason, Runnable call) {
    String message = assertThrows(ValueException.class, call::run).getMessage();
    assertTrue(message.contains(reason), message);
    assertEquals(1, mirror.bytes(1).length);
  }
}
