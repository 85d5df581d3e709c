// jars: h2
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Random;

/** Fills and queries tables in H2. */
public class Database {
  static final int SEED = 0;

  public static void main(String[] args) throws Exception {
    Random random = new Random(SEED);
    try (Connection db = DriverManager.getConnection("jdbc:h2:mem:school");
        Statement sql = db.createStatement()) {
      sql.execute("create table pupil(id int primary key, name varchar(40), form int)");
      sql.execute(
          "create table mark(pupil int references pupil, subject varchar(20), score decimal(4, 1))");
      sql.execute(
          "insert into pupil select x, 'pupil ' || x, mod(x, 12) from system_range(0, 499)");
      try (PreparedStatement insert = db.prepareStatement("insert into mark values (?, ?, ?)")) {
        for (int i = 0; i < 25000; i++) {
          insert.setInt(1, random.nextInt(500));
          insert.setString(2, "subject " + random.nextInt(9));
          insert.setDouble(3, random.nextInt(200) / 2.0);
          insert.executeUpdate();
        }
      }
      long sum = sql.executeUpdate("update mark set score = score + 1 where subject like '%3'");
      for (int form = 0; form < 12; form++) {
        try (ResultSet rows =
            sql.executeQuery(
                "select name, avg(score) a from pupil join mark on id = pupil where form = "
                    + form
                    + " group by name having count(*) > 9 order by a desc, name")) {
          while (rows.next())
            sum = sum * 31 + (rows.getString(1) + rows.getBigDecimal(2)).hashCode();
        }
      }
      System.out.println(sum);
    }
  }
}
