import dev.belljar.Limits;
import dev.belljar.files.ScratchFolder;
import dev.belljar.spark.GuestFunction;
import dev.belljar.spark.OnFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.spi.ToolProvider;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Uses a customer's function in SQL. Run it with: scripts/spark-cluster examples/spark/Orders.java
 */
public class Orders {
  public static void main(String[] args) throws IOException {
    try (ScratchFolder folder = ScratchFolder.create();
        SparkSession spark = SparkSession.builder().getOrCreate()) {
      Path jar = customersJar(folder.path());
      Limits limits = Limits.builder().heap(64 << 20).cpu(Duration.ofSeconds(1)).build();
      GuestFunction.register(
          spark, "unit_price", jar, "Pricing.unitPrice", limits, OnFailure.NULL_WITH_ERROR);

      String query = "SELECT id, unit_price(600, CAST(id AS INT)) AS price FROM range(-1, 2)";
      for (Row row : spark.sql(query).select("id", "price.value", "price.error").collectAsList())
        System.out.println(row.mkString(" | "));
    }
  }

  private static Path customersJar(Path folder) {
    String classes = folder.resolve("classes").toString();
    Path jar = folder.resolve("customer.jar");
    run("javac", "-d", classes, "examples/spark/customer/Pricing.java");
    run("jar", "-cf", jar.toString(), "-C", classes, ".");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments) != 0)
      throw new IllegalStateException(tool + " failed");
  }
}
