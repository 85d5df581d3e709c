import java.util.stream.IntStream;

/** Shows whether an earlier guest has left anything behind. */
public class Witness {
  public static void main(String[] args) {
    int sum = IntStream.rangeClosed(1, 100).sum();
    System.out.print(System.getProperty("left") + " " + Unruly.runs + " " + sum);
  }
}
