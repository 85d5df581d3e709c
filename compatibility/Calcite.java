// needs: org.apache.calcite:calcite-core:1.40.0
import java.sql.DriverManager;

/** Plans a query, which Calcite turns into Java source and compiles with Janino. */
public class Calcite {
  private static final String QUERY =
      """
      select k, sum(v), rank() over (order by sum(v) desc)
      from (values ('a', 1), ('b', 5), ('a', 2)) as t(k, v) group by k order by k
      """;

  public static void main(String[] args) throws Exception {
    try (var connection = DriverManager.getConnection("jdbc:calcite:");
        var rows = connection.createStatement().executeQuery(QUERY)) {
      while (rows.next()) {
        System.out.println(rows.getString(1) + " " + rows.getInt(2) + " " + rows.getInt(3));
      }
    }
  }
}
