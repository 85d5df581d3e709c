import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A short job, such as a grader runs: reads names and marks, and prints the totals, best first. */
public final class Ranking {
  static final int SEED = 0;

  record Total(String name, int marks) {}

  public static void main(String[] args) {
    Map<String, Integer> totals = new TreeMap<>();
    for (Scanner in = new Scanner(System.in); in.hasNext(); )
      totals.merge(in.next(), in.nextInt(), Integer::sum);
    System.out.println(
        totals.entrySet().stream()
            .map(entry -> new Total(entry.getKey(), entry.getValue()))
            .sorted((a, b) -> b.marks() - a.marks())
            .map(total -> String.format("%-10s %5.1f", total.name(), total.marks() / 2.0))
            .collect(Collectors.joining("\n")));
    System.out.println(totals.size() + " entries, first " + new Total("nobody", SEED));
  }
}
