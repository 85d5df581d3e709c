// jars: jackson
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Writes orders as JSON with Jackson, reads them back, and totals them. */
public class Orders {
  static final int SEED = 0;

  public enum State {
    OPEN,
    PAID,
    SHIPPED
  }

  public record Line(String article, int count, BigDecimal price) {}

  public record Order(
      long id, String customer, State state, List<Line> lines, Map<String, String> notes) {}

  public static void main(String[] args) throws Exception {
    Random random = new Random(SEED);
    ObjectMapper mapper = new ObjectMapper();
    Map<State, BigDecimal> totals = new TreeMap<>();
    long articles = 0;
    for (int id = 0; id < 25000; id++) {
      List<Line> lines =
          random
              .ints(1 + random.nextInt(6), 1, 900)
              .mapToObj(n -> new Line("article " + n, n % 7, BigDecimal.valueOf(n * 13L, 2)))
              .toList();
      String text =
          mapper
              .writerWithDefaultPrettyPrinter()
              .writeValueAsString(
                  new Order(
                      id,
                      "customer " + random.nextInt(500),
                      State.values()[random.nextInt(3)],
                      lines,
                      Map.of("gift", "\"no\"")));
      Order order = mapper.readValue(text, Order.class);
      for (Line line : order.lines())
        totals.merge(
            order.state(),
            line.price().multiply(BigDecimal.valueOf(line.count())),
            BigDecimal::add);
      for (JsonNode line : mapper.readTree(text).path("lines"))
        articles += line.get("article").asText().length();
    }
    System.out.println(totals + " " + articles);
  }
}
