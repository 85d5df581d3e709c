// needs: org.apache.derby:derby:10.17.1.0
// needs: org.apache.derby:derbytools:10.17.1.0
// needs: org.hsqldb:hsqldb:2.7.4
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Commits, rolls back and queries in databases on disk. Derby compiles SQL to class files. */
public class Databases {
  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("databases");
    System.setProperty("derby.system.home", folder.toString());
    exercise("jdbc:derby:derby;create=true");
    exercise("jdbc:hsqldb:file:" + folder.resolve("hsqldb") + ";shutdown=true");
  }

  private static void exercise(String url) throws SQLException {
    try (var connection = DriverManager.getConnection(url);
        var statement = connection.createStatement()) {
      statement.execute("create table t (id int primary key, price decimal(9, 2))");
      connection.setAutoCommit(false);
      var insert = connection.prepareStatement("insert into t values (?, ?)");
      for (int id = 0; id < 2000; id++) {
        insert.setInt(1, id);
        insert.setDouble(2, id / 4.0);
        insert.execute();
      }
      connection.commit();
      statement.execute("delete from t where id > 10");
      connection.rollback();
      var rows = statement.executeQuery("select sum(b.price) from t a join t b on b.id = 2 * a.id");
      rows.next();
      System.out.println(rows.getBigDecimal(1));
      connection.commit();
    }
  }
}
