import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Parsing, dates and text, the last on two threads. */
public final class Office {
  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of("sheet", Office::sheet, "timecards", Office::timeCards, "index", Office::index));
  }

  /** Evaluates a spreadsheet's formula while parsing it. */
  static final class Formula {
    final String text;
    final Map<String, Double> cells;
    int at;

    Formula(String text, Map<String, Double> cells) {
      this.text = text;
      this.cells = cells;
    }

    double sum() {
      double value = product();
      while (true) {
        if (skip('+')) value += product();
        else if (skip('-')) value -= product();
        else return value;
      }
    }

    double product() {
      double value = operand();
      while (true) {
        if (skip('*')) value *= operand();
        else if (skip('/')) value /= operand();
        else return value;
      }
    }

    double operand() {
      if (skip('(')) {
        double value = sum();
        skip(')');
        return value;
      }
      int start = at;
      while (at < text.length()
          && (Character.isLetterOrDigit(text.charAt(at)) || text.charAt(at) == '.')) at++;
      String word = text.substring(start, at);
      return Character.isDigit(word.charAt(0))
          ? Double.parseDouble(word)
          : cells.getOrDefault(word.toUpperCase(Locale.ROOT), 1.0);
    }

    boolean skip(char symbol) {
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) at++;
      if (at == text.length() || text.charAt(at) != symbol) return false;
      at++;
      return true;
    }
  }

  static long sheet() {
    Map<String, Double> cells = new HashMap<>();
    for (int row = 1; row <= 4000; row++) {
      int above = row - 1;
      String[] formulas = {
        row % 97 + ".25 * 4",
        "(a" + row + " + B" + above + ") / 2",
        "C" + above + " * 0.5 + b" + row
      };
      for (int column = 0; column < formulas.length; column++)
        cells.put("ABC".charAt(column) + "" + row, new Formula(formulas[column], cells).sum());
    }
    return cells.hashCode();
  }

  private static final String CARDS = cards();

  static String cards() {
    Random random = new Random(31);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      LocalDateTime in = LocalDateTime.of(2024, 1, 1, 6, 0).plusMinutes(random.nextInt(500_000));
      lines.add("worker" + random.nextInt(40) + ", " + in + ", " + in.plusMinutes(60 + i % 500));
    }
    return String.join("\n", lines);
  }

  /** Adds up each worker's paid hours by month. Sundays count twice. */
  static long timeCards() {
    Map<String, Map<Integer, Duration>> paid = new TreeMap<>();
    for (String line : CARDS.split("\n")) {
      String[] fields = line.split(",");
      LocalDateTime in = LocalDateTime.parse(fields[1].trim());
      Duration shift = Duration.between(in, LocalDateTime.parse(fields[2].trim()));
      if (in.getDayOfWeek().getValue() == 7) shift = shift.multipliedBy(2);
      paid.computeIfAbsent(fields[0], worker -> new TreeMap<>())
          .merge(in.getMonthValue(), shift, Duration::plus);
    }
    return paid.toString().hashCode();
  }

  private static final List<String> PAGES = Prose.paragraphs(800, 100);

  /** Finds the pages on which each word stands, a chapter at a time on a pool of two threads. */
  static long index() throws InterruptedException, ExecutionException {
    List<Callable<Map<String, List<Integer>>>> chapters = new ArrayList<>();
    for (int page = 0; page < PAGES.size(); page += 50) {
      int first = page;
      chapters.add(() -> index(first, first + 50));
    }
    Map<String, List<Integer>> index = new HashMap<>();
    try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
      for (Future<Map<String, List<Integer>>> chapter : pool.invokeAll(chapters))
        chapter.get().forEach((word, pages) -> pagesOf(word, index).addAll(pages));
    }
    return index.hashCode();
  }

  static Map<String, List<Integer>> index(int first, int end) {
    Map<String, List<Integer>> index = new HashMap<>();
    for (int page = first; page < end; page++) {
      for (String word : PAGES.get(page).toLowerCase(Locale.ROOT).replace(".", "").split(" ")) {
        List<Integer> pages = pagesOf(word, index);
        if (pages.isEmpty() || pages.getLast() != page) pages.add(page);
      }
    }
    return index;
  }

  static List<Integer> pagesOf(String word, Map<String, List<Integer>> index) {
    return index.computeIfAbsent(word, unused -> new ArrayList<>());
  }
}
