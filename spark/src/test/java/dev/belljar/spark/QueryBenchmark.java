package dev.belljar.spark;

import static org.apache.spark.sql.functions.expr;

import dev.belljar.Limits;
import dev.belljar.files.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/**
 * The driver behind {@code scripts/spark-cluster --bench}. It times queries over a Parquet table,
 * in turns with a function on the executors' class path and with the same one in isolates.
 */
final class QueryBenchmark extends SparkListener {
  private static final int ROWS = 10_000_000;

  /** Those after the first. */
  private static final int ROUNDS = 3;

  /**
   * @param cpu the seconds of the tasks' own threads, which other work on the machine changes least
   */
  private record Run(List<Row> totals, double seconds, double cpu) {}

  private final SparkSession spark;
  private final AtomicLong taskCpu = new AtomicLong();

  private QueryBenchmark(SparkSession spark) {
    this.spark = spark;
  }

  public static void main(String[] arguments) throws IOException, TimeoutException {
    try (ScratchFolder folder = ScratchFolder.create();
        SparkSession spark = SparkSession.builder().getOrCreate()) {
      new QueryBenchmark(spark).compareAll(folder.path());
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    taskCpu.addAndGet(end.taskMetrics().executorCpuTime());
  }

  private void compareAll(Path folder) throws IOException, TimeoutException {
    spark.sparkContext().addSparkListener(this);
    Dataset<Row> orders = writeOrders(folder.resolve("orders").toString());
    Path jar = Customer.jarIn(folder);
    GuestFunction risk = register(jar, "risk");
    register(jar, "twice");
    UDF2<String, Double, Double> plainRisk = Customer::risk;
    UDF1<Long, Long> plainTwice = Customer::twice;
    spark.udf().register("plainRisk", plainRisk, DataTypes.DoubleType);
    spark.udf().register("plainTwice", plainTwice, DataTypes.LongType);

    System.out.println(
        "| Query | Plain | In isolates | Ratio | Ratio of the tasks' CPU time | Ratio of first runs |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    compare(
        "`risk(email, amount)` in SQL",
        orders.selectExpr("country", "plainRisk(email, amount) risk"),
        orders.selectExpr("country", "risk(email, amount) risk"));
    compare(
        "The same over partitions",
        withPlainRisk(orders),
        risk.overPartitions(orders, "email", "amount"));
    compare(
        "`twice(id)` in SQL, which only doubles",
        orders.selectExpr("country", "plainTwice(id) risk"),
        orders.selectExpr("country", "twice(id) risk"));
  }

  private Dataset<Row> writeOrders(String table) {
    spark
        .range(0, ROWS, 1, Cluster.WORKERS)
        .selectExpr(
            "id",
            "id % 200 country",
            "concat('Customer', id * 7919 % 1000003, '@Shop', id % 50, '.example') email",
            "id % 10007 / 4D amount")
        .write()
        .parquet(table);
    return spark.read().parquet(table);
  }

  private GuestFunction register(Path jar, String name) throws IOException {
    return GuestFunction.register(
        spark, name, jar, Customer.method(name), Limits.defaults(), OnFailure.FAIL_QUERY);
  }

  private static Dataset<Row> withPlainRisk(Dataset<Row> orders) {
    MapFunction<Row, Row> each =
        row ->
            RowFactory.create(
                row.get(0),
                row.get(1),
                row.get(2),
                row.get(3),
                Customer.risk(row.getString(2), row.getDouble(3)));
    return orders.map(each, Encoders.row(orders.schema().add("risk", DataTypes.DoubleType)));
  }

  private void compare(String title, Dataset<Row> plainRows, Dataset<Row> isolatedRows)
      throws TimeoutException {
    List<Run> plain = new ArrayList<>();
    List<Run> isolated = new ArrayList<>();
    for (int round = 0; round <= ROUNDS; round++) {
      plain.add(run(plainRows));
      isolated.add(run(isolatedRows));
      if (!plain.getLast().totals.equals(isolated.getLast().totals))
        throw new IllegalStateException(title + " gives other results in isolates");
    }
    System.out.printf(
        "| %s | %.2f s | %.2f s | %.2f | %.2f | %.2f |%n",
        title,
        median(plain, Run::seconds),
        median(isolated, Run::seconds),
        median(isolated, Run::seconds) / median(plain, Run::seconds),
        median(isolated, Run::cpu) / median(plain, Run::cpu),
        isolated.getFirst().seconds / plain.getFirst().seconds);
  }

  /** It adds whole numbers, whose sum does not depend on their order. */
  private Run run(Dataset<Row> rows) throws TimeoutException {
    taskCpu.set(0);
    long start = System.nanoTime();
    List<Row> totals =
        rows.groupBy("country").agg(expr("sum(CAST(risk * 100 AS BIGINT))")).collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;
    spark.sparkContext().listenerBus().waitUntilEmpty();
    return new Run(
        totals.stream().sorted(Comparator.comparingLong(row -> row.getLong(0))).toList(),
        seconds,
        taskCpu.get() / 1e9);
  }

  private static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
    return runs.stream().skip(1).mapToDouble(figure).sorted().toArray()[ROUNDS / 2];
  }
}
