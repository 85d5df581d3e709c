import java.util.*;

public class LateLocaleProviders {
  public static void main(String[] args) {
    System.out.println(System.setProperty("java.locale.providers", "SPI"));
    System.out.printf(Locale.GERMANY, "%,.2f%n", 1234.5);
    System.out.println(Locale.GERMANY.getDisplayCountry(Locale.FRANCE));
    System.out.println(System.setProperty("java.locale.providers", "CLDR"));
    System.out.printf(Locale.FRANCE, "%,.2f%n", 1234.5);
    for (String[] pair : new String[][] {{null, "a"}, {"", "a"}, {"a", null}}) {
      try {
        System.setProperty(pair[0], pair[1]);
      } catch (RuntimeException e) {
        System.out.println(e);
      }
    }
  }
}
