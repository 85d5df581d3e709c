package dev.belljar.spark;

import dev.belljar.testing.Jdk;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Functions as a customer might write them. */
public final class Customer {
  private static final List<long[]> HOARD = new ArrayList<>();

  private Customer() {}

  /** Packs this class into a jar in the folder. */
  static Path jarIn(Path folder) {
    Path jar = folder.resolve("customer.jar");
    String file = Customer.class.getName().replace('.', '/') + ".class";
    Jdk.tool("jar", "-cf", jar, "-C", Jdk.locationOf(Customer.class), file);
    return jar;
  }

  static String method(String name) {
    return Customer.class.getName() + "." + name;
  }

  public static long twice(long number) {
    return 2 * number;
  }

  public static double risk(String email, double amount) {
    String address = email.strip().toLowerCase(Locale.ROOT);
    int at = address.indexOf('@');
    long digits = 0;
    for (int i = 0; i < at; i++) if (Character.isDigit(address.charAt(i))) digits++;
    double weight = address.substring(at + 1).endsWith(".example") ? 2 : 1;
    return weight * Math.log1p(amount) + digits;
  }

  public static String describe(
      boolean flag,
      short small,
      float real,
      Integer boxed,
      byte[] bytes,
      LocalDate day,
      Instant time) {
    return flag
        + " "
        + small
        + " "
        + real
        + " "
        + boxed
        + " "
        + bytes.length
        + " "
        + day
        + " "
        + time;
  }

  public static BigDecimal power(int exponent) {
    return BigDecimal.ONE.scaleByPowerOfTen(exponent);
  }

  public static LocalDate dayAfter(LocalDate day) {
    return day.plusDays(1);
  }

  public static long unruly(long row) throws IOException {
    if (row == 20) throw new ArithmeticException("twenty");
    while (row == 40) Thread.onSpinWait();
    while (row == 60) HOARD.add(new long[1 << 16]);
    if (row == 61) System.exit(3);
    if (row == 80) return Files.size(Path.of("pom.xml"));
    return -row;
  }

  /** Fills a small heap after some rows, though no row is at fault. */
  public static long leaky(long row) {
    HOARD.add(new long[1 << 17]);
    return row;
  }

  public static Object vague() {
    return "";
  }
}
