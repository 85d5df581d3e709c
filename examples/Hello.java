import java.util.List;
import java.util.stream.Collectors;

/** Greets its arguments, or the world. */
public class Hello {
  public static void main(String[] args) {
    List<String> names = args.length == 0 ? List.of("world") : List.of(args);
    String audience = names.stream().map(String::strip).collect(Collectors.joining(" and "));
    System.out.println("Hello, " + audience + "!");
  }
}
