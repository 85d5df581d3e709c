// stress: 500

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Concatenation, interning, and the String methods that a JVM may replace with its own code. */
public class Strings {
  static class Elsewhere {
    static String literal() {
      return "shared";
    }
  }

  static void examine(String text) {
    String copy = new String(text.toCharArray());
    System.out.println(
        Arrays.asList(
            text.length(),
            text.hashCode(),
            text.equals(copy),
            text.compareTo("abc"),
            text.compareTo("ab€"),
            text.compareToIgnoreCase("ABC"),
            text.indexOf('c'),
            text.indexOf('€'),
            text.indexOf('a', 5),
            text.indexOf("bc"),
            text.indexOf("c€", 1),
            text.indexOf(""),
            text.lastIndexOf("a"),
            text.indexOf(0x1f600),
            text.startsWith("ab"),
            text.toUpperCase(Locale.ROOT).hashCode(),
            text.replace('a', '€').hashCode(),
            new StringBuilder(text).reverse().toString().hashCode(),
            text.codePointCount(0, text.length())));
    for (Charset charset :
        List.of(
            StandardCharsets.UTF_8,
            StandardCharsets.ISO_8859_1,
            StandardCharsets.US_ASCII,
            StandardCharsets.UTF_16)) {
      byte[] bytes = text.getBytes(charset);
      System.out.println(
          Arrays.hashCode(bytes)
              + " "
              + new String(bytes, charset).hashCode()
              + " "
              + charset.decode(charset.encode(text)).toString().hashCode());
    }
  }

  public static void main(String[] args) {
    byte b = -1;
    short s = -2;
    char c = 'c';
    int i = Integer.MIN_VALUE;
    long j = Long.MIN_VALUE;
    float f = 1e10f;
    double d = -0.0;
    boolean z = true;
    Object none = null;
    String noText = null;
    System.out.println("" + b + s + c + i + j + f + d + z + none + noText);
    System.out.println(b + s + "|" + (c + 1) + (char) (c + 1) + "|" + i + "-" + j);
    Object returnsNull =
        new Object() {
          @Override
          public String toString() {
            return null;
          }
        };
    show("toString gives null", () -> "<" + returnsNull + ">");
    show("recipe tags in constants", () -> ("\u0001" + c + "\u0002" + i + "\0").chars().toArray());
    show("wide", () -> (c + "€" + i + (char) (c + 0x400) + "é").chars().sum());
    StringBuilder changing = new StringBuilder("a");
    show("order of evaluation", () -> "" + changing + changing.append("b") + changing);
    String built = new StringBuilder("sha").append("red").toString();
    show(
        "identity",
        () ->
            List.of(
                "shared" == Elsewhere.literal(),
                built == "shared",
                built.intern() == "shared",
                built + "" == built));
    String fresh = "fresh" + args.length;
    show("first intern", () -> fresh.intern() == fresh && fresh == "fresh0");
    for (String text :
        List.of(
            "",
            "a",
            "abc",
            "abd",
            "ABC",
            "ab\u00ff",
            "abc€",
            "\0",
            "\ud83d\ude00abc",
            "\ud83d",
            "straße",
            "abc".repeat(40),
            "abc".repeat(40) + "€",
            "x".repeat(63) + "é")) examine(text);
    for (int length = 0; length < 40; length += 3) {
      byte[] bytes = new byte[length + 1];
      long[] longs = new long[length + 1];
      Arrays.fill(bytes, (byte) -3);
      longs[length] = 1;
      System.out.println(
          Arrays.mismatch(bytes, Arrays.copyOf(bytes, length))
              + " "
              + Arrays.mismatch(longs, new long[length + 1])
              + " "
              + Arrays.hashCode(bytes)
              + " "
              + Arrays.compare(longs, longs.clone()));
    }
    show("charAt", () -> "abc".charAt(3));
    show("wide charAt", () -> "ab€".charAt(-1));
    show("substring", () -> "abc".substring(2, 1));
    show(
        "malformed",
        () -> new String(new byte[] {'a', -30, -126}, StandardCharsets.UTF_8).chars().toArray());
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
