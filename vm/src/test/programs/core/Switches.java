import java.util.Arrays;
import java.util.List;

/** Table and lookup switches at the edges of int, and the switches that javac builds on them. */
public class Switches {
  enum Suit {
    CLUBS,
    DIAMONDS,
    HEARTS,
    SPADES
  }

  @SuppressWarnings("fallthrough")
  static int dense(int key) {
    int sum = 0;
    switch (key) {
      case -2:
        sum += 1;
      case -1:
        sum += 2;
        break;
      case 1:
        sum += 4;
      default:
        sum += 8;
      case 2:
        sum += 16;
        break;
      case 3:
        return -1;
    }
    return sum;
  }

  static int nearMaximum(int key) {
    return switch (key) {
      case Integer.MAX_VALUE - 2 -> 1;
      case Integer.MAX_VALUE - 1 -> 2;
      case Integer.MAX_VALUE -> 3;
      default -> 0;
    };
  }

  static int nearMinimum(int key) {
    return switch (key) {
      case Integer.MIN_VALUE -> 1;
      case Integer.MIN_VALUE + 1 -> 2;
      case Integer.MIN_VALUE + 2 -> 3;
      default -> 0;
    };
  }

  static int sparse(int key) {
    return switch (key) {
      case Integer.MIN_VALUE -> 1;
      case -1000 -> 2;
      case 0 -> 3;
      case 1000 -> 4;
      case 1 << 20 -> 5;
      case Integer.MAX_VALUE -> 6;
      default -> 0;
    };
  }

  static int text(String key) {
    return switch (key) {
      case "Aa" -> 1;
      case "BB" -> 2;
      case "" -> 3;
      case "é€" -> 4;
      default -> 0;
    };
  }

  static String pattern(Object value) {
    return switch (value) {
      case null -> "null";
      case Integer number when number > 9 -> "large";
      case Integer number -> "small " + number;
      case Suit suit when suit == Suit.HEARTS -> "hearts";
      case CharSequence characters -> "length " + characters.length();
      case int[] numbers -> "ints " + numbers.length;
      default -> "other";
    };
  }

  public static void main(String[] args) {
    for (int key :
        new int[] {
          Integer.MIN_VALUE,
          Integer.MIN_VALUE + 2,
          -1000,
          -3,
          -2,
          -1,
          0,
          1,
          2,
          3,
          4,
          1000,
          1 << 20,
          Integer.MAX_VALUE - 1,
          Integer.MAX_VALUE
        }) {
      show(
          "key " + key, () -> List.of(dense(key), nearMaximum(key), nearMinimum(key), sparse(key)));
    }
    for (String key : new String[] {"Aa", "BB", "C#", "", "é€", null})
      show("text", () -> text(key));
    for (Suit suit : Suit.values()) {
      show(
          "enum",
          () ->
              switch (suit) {
                case CLUBS, SPADES -> "black";
                case DIAMONDS, HEARTS -> "red";
              });
      show(
          "enum pattern",
          () ->
              switch (suit) {
                case CLUBS -> "first";
                case Suit other when other.ordinal() > 2 -> "last";
                case Suit other -> other;
              });
    }
    for (Object value :
        new Object[] {
          null, 10, 3, Suit.HEARTS, Suit.CLUBS, new StringBuilder("abc"), new int[2], 1L
        }) show("pattern", () -> pattern(value));
    int spilled =
        100
            + switch (args.length) {
              case 0 -> {
                try {
                  yield 1 / args.length;
                } catch (ArithmeticException e) {
                  yield 7;
                }
              }
              default -> 0;
            };
    System.out.println("try inside an expression: " + spilled);
    outer:
    for (int i = 0; i < 4; i++) {
      for (int j = 0; ; j++) {
        switch (i + j) {
          case 1 -> {
            continue;
          }
          case 2 -> {
            continue outer;
          }
          case 3 -> {
            break outer;
          }
          default -> System.out.println("at " + i + "," + j);
        }
      }
    }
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
