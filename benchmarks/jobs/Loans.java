import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A short job: works out the fees of a lending library, with a small hierarchy of classes. */
public final class Loans {
  static final int SEED = 0;

  sealed interface Item {}

  record Book(String title, int pages) implements Item {}

  record Film(String title) implements Item {}

  record Loan(Item item, LocalDate due) {
    BigDecimal fee(LocalDate today) {
      int cents =
          switch (item) {
            case Book(_, int pages) when pages > 300 -> 15;
            case Book _ -> 10;
            case Film _ -> 55;
          };
      return BigDecimal.valueOf(cents * Math.max(0, today.toEpochDay() - due.toEpochDay()), 2);
    }
  }

  public static void main(String[] args) {
    LocalDate today = LocalDate.of(2024, 3, 1).plusDays(SEED);
    List<Loan> loans = new ArrayList<>();
    for (int i = 0; i < 40; i++)
      loans.add(
          new Loan(
              i % 3 == 0 ? new Film("film " + i) : new Book("book " + i, 20 * i),
              today.minusDays(i * 7 % 23)));
    loans.sort(Comparator.comparing((Loan loan) -> loan.fee(today)).reversed());
    loans.subList(0, 3).forEach(System.out::println);
    System.out.println(
        loans.stream()
            .map(loan -> loan.fee(today))
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .setScale(1, RoundingMode.HALF_UP));
  }
}
