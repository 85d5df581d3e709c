// jars: gson
import com.google.gson.Gson;
import java.util.List;
import java.util.stream.IntStream;

/** The program of {@code ./bench endurance}, which gives it and its library ever new names. */
public class Lookup {
  record Entry(int number, String name, List<Double> readings) {}

  public static void main(String[] args) {
    Gson gson = new Gson();
    System.out.println(
        IntStream.range(0, 100)
            .mapToObj(i -> gson.toJson(new Entry(i, "entry " + i, List.of(i / 4.0))))
            .mapToInt(text -> gson.fromJson(text, Entry.class).number())
            .sum());
  }
}
