import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** JSON with Jackson, and SQL with H2. */
public final class Data {
  public enum Status {
    OPEN,
    PAID,
    SHIPPED
  }

  public record Item(String product, int count, BigDecimal price) {}

  public record Order(long id, String customer, Status status, double weight, List<Item> items) {}

  private static final List<Order> ORDERS = orders();

  public static void main(String[] args) throws Throwable {
    Rounds.serve(args, Map.of("jackson", () -> Json.roundTrip(), "h2", Data::sql));
  }

  static List<Order> orders() {
    Random random = new Random(1);
    List<Order> orders = new ArrayList<>();
    for (int id = 0; id < 1000; id++) {
      List<Item> items = new ArrayList<>();
      for (int i = random.nextInt(5); i >= 0; i--) {
        BigDecimal price = BigDecimal.valueOf(random.nextInt(20_000), 2);
        items.add(new Item("product " + random.nextInt(80), 1 + random.nextInt(9), price));
      }
      String customer = "Zoë \"" + random.nextInt(150) + "\"";
      orders.add(
          new Order(id, customer, Status.values()[id % 3], random.nextInt(999) / 8.0, items));
    }
    return orders;
  }

  /** A class of its own, so that only this kernel loads Jackson. */
  static final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    static long roundTrip() throws IOException {
      byte[] json = MAPPER.writeValueAsBytes(ORDERS);
      if (!ORDERS.equals(List.of(MAPPER.readValue(json, Order[].class))))
        throw new AssertionError("the orders changed on their way through JSON");
      long checksum = Arrays.hashCode(json);
      for (JsonNode order : MAPPER.readTree(json))
        for (JsonNode item : order.get("items")) checksum += item.get("count").asInt();
      return checksum;
    }
  }

  static long sql() throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:h2:mem:");
        Statement statement = database.createStatement()) {
      statement.execute(
          """
          create table orders(id bigint primary key, customer varchar, status int);
          create table items(owner bigint, product varchar, amount int, price decimal(9, 2));
          create index by_owner on items(owner)
          """);
      insertOrders(database);
      long checksum = statement.executeUpdate("update orders set status = 2 where mod(id, 7) = 0");
      try (ResultSet totals =
          statement.executeQuery(
              """
              select customer, sum(amount * price) total from orders join items on owner = id
              where status > 0 and product like '%1%' group by customer order by total, customer
              """)) {
        while (totals.next())
          checksum = checksum * 31 + (totals.getString(1) + totals.getString(2)).hashCode();
      }
      return checksum;
    }
  }

  static void insertOrders(Connection database) throws SQLException {
    database.setAutoCommit(false);
    try (PreparedStatement orders = database.prepareStatement("insert into orders values(?,?,?)");
        PreparedStatement items = database.prepareStatement("insert into items values(?,?,?,?)")) {
      for (Order order : ORDERS) {
        insert(orders, order.id(), order.customer(), order.status().ordinal());
        for (Item item : order.items())
          insert(items, order.id(), item.product(), item.count(), item.price());
      }
    }
    database.commit();
  }

  static void insert(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
    statement.executeUpdate();
  }
}
