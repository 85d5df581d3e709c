package dev.belljar.internal.options;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Reads the values in options. Each method takes the whole option too, to quote it in errors. */
public final class Quantities {
  private static final String SIZE_UNITS = "kmgt";

  private Quantities() {}

  /** Bytes, as HotSpot spells them: {@code 4096}, {@code 512k}, {@code 64M}, {@code 0x100m}. */
  public static long size(String option, String text) {
    int unit =
        text.isEmpty()
            ? -1
            : SIZE_UNITS.indexOf(Character.toLowerCase(text.charAt(text.length() - 1)));
    String digits = unit < 0 ? text : text.substring(0, text.length() - 1);
    boolean hexadecimal = digits.regionMatches(true, 0, "0x", 0, 2);
    try {
      long count = hexadecimal ? Long.parseLong(digits.substring(2), 16) : Long.parseLong(digits);
      if (count >= 0) {
        return Math.multiplyExact(count, 1L << 10 * (unit + 1));
      }
    } catch (NumberFormatException | ArithmeticException e) {
      // Reported below, like a negative size.
    }
    throw OptionException.invalid(option, "expected a size such as 512k, 64m or 2g");
  }

  /** A number that may be spelt like a size. */
  static long count(String option, String text) {
    try {
      return size(option, text);
    } catch (OptionException e) {
      throw OptionException.invalid(option, "expected a number such as 8, 512k or 64m");
    }
  }

  static String choice(String option, String text, List<String> choices) {
    if (choices.contains(text)) {
      return text;
    }
    throw OptionException.invalid(option, "expected one of " + String.join(", ", choices));
  }

  static int integer(String option, String text, int least, int greatest) {
    try {
      int value = Integer.parseInt(text);
      if (value >= least && value <= greatest) {
        return value;
      }
    } catch (NumberFormatException e) {
      // Reported below, like a number out of range.
    }
    throw OptionException.invalid(
        option, "expected a whole number from " + least + " to " + greatest);
  }

  static double percentage(String option, String text) {
    double value = decimal(text);
    if (value > 0 && value <= 100) {
      return value;
    }
    throw OptionException.invalid(option, "expected a percentage above 0 and up to 100");
  }

  /** A positive time with a unit: {@code 300ms}, {@code 1.5s}, {@code 2m}, {@code 1h}. */
  public static Duration duration(String option, String text) {
    int unitStart = text.length();
    while (unitStart > 0 && Character.isLetter(text.charAt(unitStart - 1))) {
      unitStart--;
    }
    double nanosPerUnit =
        switch (text.substring(unitStart).toLowerCase(Locale.ROOT)) {
          case "ms" -> 1e6;
          case "s" -> 1e9;
          case "m" -> 60e9;
          case "h" -> 3600e9;
          default -> Double.NaN;
        };
    double nanos = decimal(text.substring(0, unitStart)) * nanosPerUnit;
    if (nanos >= 1 && nanos < 0x1p62) {
      return Duration.ofNanos(Math.round(nanos));
    }
    throw OptionException.invalid(option, "expected a positive time such as 300ms, 30s, 5m or 1h");
  }

  static double decimal(String option, String text, int greatest) {
    double value = decimal(text);
    if (value >= 0 && value <= greatest) {
      return value;
    }
    throw OptionException.invalid(option, "expected a number from 0 to " + greatest);
  }

  /** NaN if the text is no number, so that it fails every range check. */
  private static double decimal(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
