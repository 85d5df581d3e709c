package dev.belljar.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.Grants;
import dev.belljar.Limits;
import dev.belljar.grading.course.Course;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Functions, jobs and submissions on a Spark that runs within this process. */
class LocalModeTest {
  private static final Limits LIMITS =
      Limits.builder().heap(32 << 20).cpu(Duration.ofMillis(300)).build();

  private static SparkSession spark;
  private static Path jar;

  @BeforeAll
  static void start(@TempDir Path folder) {
    spark = Cluster.connect(Cluster.settingsFor("local[2]"));
    spark.sparkContext().setLogLevel("OFF"); // Some tasks are meant to fail.
    jar = Customer.jarIn(folder);
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static GuestFunction register(String name, OnFailure onFailure) throws IOException {
    return GuestFunction.register(spark, name, jar, Customer.method(name), LIMITS, onFailure);
  }

  private static List<String> textOf(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(" ")).toList();
  }

  private static void assertSays(String part, Class<? extends Throwable> type, Executable action) {
    Throwable thrown = assertThrows(type, action);
    StringBuilder messages = new StringBuilder();
    for (Throwable each = thrown; each != null; each = each.getCause()) messages.append(each);
    assertTrue(messages.indexOf(part) >= 0, messages.toString());
  }

  @Test
  void sqlColumnsAndPartitionsGiveTheResultsOfPlainJava() throws IOException {
    GuestFunction risk = register("risk", OnFailure.FAIL_QUERY);
    Dataset<Row> orders =
        spark.sql(
            "SELECT concat(' Ann', id, '@shop.example') email, nullif(id, 7) amount FROM range(3000)");
    List<Row> rows =
        risk.overPartitions(orders, "email", "amount")
            .selectExpr("*", "risk(email, amount)")
            .withColumn("applied", risk.apply(functions.col("email"), functions.col("amount")))
            .collectAsList();
    assertEquals(3000, rows.size());
    for (Row row : rows) {
      Double expected =
          row.isNullAt(1) ? null : Customer.risk(row.getString(0), (double) row.getLong(1));
      for (int column = 2; column < 5; column++) assertEquals(expected, row.get(column));
    }
  }

  @Test
  void eachTypeCrossesEvenWhereTheDriverEvaluates() throws IOException {
    register("describe", OnFailure.FAIL_QUERY);
    GuestFunction dayAfter = register("dayAfter", OnFailure.FAIL_QUERY);
    assertEquals(
        List.of("true 1 2.5 null 2 2024-02-28 1970-01-01T00:00:01Z"),
        textOf(
            spark.sql(
                "SELECT describe(true, 1Y, 2.5, NULL, X'0102', d, timestamp_seconds(1)) FROM VALUES (DATE'2024-02-28') t(d)")));
    assertEquals(
        List.of("true 1 2.5 null 0 1000-01-01 1000-01-01T00:00:00Z"),
        textOf(
            spark.sql(
                "SELECT describe(true, 1Y, 2.5, NULL, X'', DATE'1000-01-01', TIMESTAMP'1000-01-01 00:00:00Z')")));
    assertEquals(
        List.of("2024-02-28 2024-02-29"),
        textOf(dayAfter.overPartitions(spark.sql("SELECT DATE'2024-02-28' d"), "d")));
  }

  @Test
  void aRowThatThrowsLoopsOrHoardsCostsOnlyItself() throws IOException {
    GuestFunction unruly = register("unruly", OnFailure.NULL_WITH_ERROR);
    Map<Long, String> errors =
        Map.of(
            20L, "ArithmeticException: twenty",
            40L, "Limits.cpu",
            60L, "OutOfMemoryError",
            61L, "status=3",
            80L, "AccessDeniedException");
    List<Row> rows =
        unruly
            .overPartitions(spark.range(100).toDF(), "id")
            .selectExpr("*", "unruly(id)")
            .collectAsList();
    assertEquals(100, rows.size());
    for (Row row : rows) {
      String error = errors.get(row.getLong(0));
      for (Row result : List.of(row.getStruct(1), row.getStruct(2))) {
        assertEquals(error == null ? -row.getLong(0) : null, result.get(0));
        assertTrue(
            error == null ? result.isNullAt(1) : result.getString(1).contains(error),
            row.toString());
      }
    }
  }

  @Test
  void noRowIsBlamedForWhatOthersLeaked() throws IOException {
    register("leaky", OnFailure.FAIL_QUERY);
    assertEquals(100, spark.sql("SELECT leaky(id) FROM range(100)").collectAsList().size());
  }

  @Test
  void aResultThatNoColumnHoldsIsItsRowsFailure() throws IOException {
    GuestFunction power = register("power", OnFailure.NULL_WITH_ERROR);
    Dataset<Row> exponents = spark.sql("SELECT explode(array(19, 20, 999999)) e");
    List<Row> rows = power.overPartitions(exponents, "e").select("power.*").collectAsList();
    assertEquals(0, new BigDecimal("1e19").compareTo(rows.getFirst().getDecimal(0)));
    for (Row row : rows.subList(1, 3)) assertTrue(row.getString(1).contains("out of the range"));
  }

  @Test
  void theOtherPolicyFailsTheQuery() throws IOException {
    register("unruly", OnFailure.FAIL_QUERY);
    assertSays(
        "unruly(long) failed on a row: java.lang.ArithmeticException: twenty",
        SparkException.class,
        () -> spark.sql("SELECT unruly(id) FROM range(19, 21)").collectAsList());
    assertSays(
        "cast it to BIGINT",
        SparkException.class,
        () -> spark.sql("SELECT unruly('one')").collectAsList());
  }

  @Test
  void aMethodThatCannotWorkIsRefusedAtOnce() {
    Map.of("vague", "Object is not the type of a column", "absent", "0 public static methods")
        .forEach(
            (name, reason) ->
                assertSays(
                    reason,
                    IllegalArgumentException.class,
                    () -> register(name, OnFailure.FAIL_QUERY)));
  }

  @Test
  void jobsGetTheirFilesButNoLinks(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("Echo.java"), "void main() { IO.println(IO.readln()); }");
    Files.writeString(folder.resolve("in"), "bell");
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("in"));
    Path jobs =
        Files.writeString(
            folder.resolve("jobs"),
            """
            {"source": "Echo.java", "stdinFile": "in"}
            {"source": "Echo.java", "stdinFile": "link"}
            {"source": "Echo.java", "stdoutFile": "out"}
            nonsense
            {"source": "Echo.java", "stdin": "jar"}
            """);
    assertEquals(
        List.of("1 exited bell", "2 invalid", "3 invalid", "4 invalid", "5 exited jar"),
        Results.fields(
            SparkJobs.run(spark, jobs, folder).collectAsList(), "line", "outcome", "stdout"));
  }

  @Test
  void aSubmissionIsGraded(@TempDir Path submissions) throws IOException {
    Path example = Repository.resolve("examples/course");
    Files.copy(example.resolve("submissions/ada/Primes.java"), submissions.resolve("Primes.java"));
    Course course =
        new Course(
            example.resolve("tests"), List.of(), null, Limits.defaults(), Grants.none(), 0, false);
    assertEquals(
        Collections.nCopies(4, "Primes passed"),
        Results.fields(
            SparkJobs.grade(spark, course, submissions).collectAsList(), "submission", "outcome"));
  }
}
