import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.text.Normalizer;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.TimeZone;
import java.util.regex.Pattern;

/** Formatting, parsing, regular expressions and calendars, which load resources and providers. */
public class TextAndTime {
  public static void main(String[] args) {
    Locale.setDefault(Locale.US);
    show(
        "format",
        () ->
            String.format(
                "%5d|%-6s|%,.2f|%08x|%e|%b|%c|%%", 42, "ab", 1234567.891, -2, 1e-7, null, 'z'));
    show("bad format", () -> String.format("%d", "text"));
    show("other locale", () -> String.format(Locale.GERMANY, "%,.2f", 1234567.891));
    show(
        "numbers",
        () ->
            List.of(
                new DecimalFormat("#,##0.00;(#)").format(-1234.565),
                NumberFormat.getPercentInstance().parse("12%"),
                MessageFormat.format("{0} has {1,choice,0#none|1#one|1<{1}}", "it", 3)));
    show(
        "scanner",
        () -> {
          Scanner scanner = new Scanner("12 3.5 word\nrest of it");
          return List.of(
              scanner.nextInt(),
              scanner.nextDouble(),
              scanner.next(),
              scanner.nextLine(),
              scanner.nextLine());
        });
    show(
        "groups",
        () ->
            Pattern.compile("(?<key>\\p{L}+)=(\\d+)(?!;)")
                .matcher("a=1; bb=22 c=3")
                .replaceAll("$2:${key}"));
    show(
        "backtracking",
        () ->
            List.of(
                "abab".matches("(ab)\\1"),
                "a".repeat(18).matches("(a|aa)+b"),
                List.of("a, b,,c".split(",\\s*"))));
    show("bad pattern", () -> Pattern.compile("(a"));
    show(
        "unicode",
        () ->
            List.of(
                Normalizer.normalize("\u00e9", Normalizer.Form.NFD).length(),
                Character.getName(0x20ac),
                Character.UnicodeScript.of(0x3b1),
                (int) "I".toLowerCase(Locale.of("tr")).charAt(0)));
    ZonedDateTime night = ZonedDateTime.of(2024, 3, 31, 1, 30, 0, 0, ZoneId.of("Europe/Berlin"));
    show(
        "zones",
        () ->
            List.of(
                night.plusHours(1),
                night.withZoneSameInstant(ZoneId.of("Asia/Kolkata")),
                night.toEpochSecond()));
    show(
        "patterns",
        () ->
            List.of(
                DateTimeFormatter.ofPattern("EEEE d MMMM uuuu HH:mm").format(night),
                Period.between(LocalDate.parse("2000-02-29"), night.toLocalDate()),
                Duration.parse("PT100M")));
    show("bad date", () -> LocalDate.of(2023, 2, 29));
    show(
        "old calendar",
        () -> {
          SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd HH:mm");
          format.setTimeZone(TimeZone.getTimeZone("America/New_York"));
          return format.format(new Date(1_000_000_000_000L));
        });
    show(
        "clocks agree",
        () -> Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000);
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
