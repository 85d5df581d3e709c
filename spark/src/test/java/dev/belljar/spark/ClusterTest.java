package dev.belljar.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.Grants;
import dev.belljar.Limits;
import dev.belljar.grading.course.Course;
import dev.belljar.testing.Command;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real master and two workers give the results of one process, even if a worker is lost. */
@Tag("long")
class ClusterTest {
  private static final long ROWS = 10_000_000;
  private static final int JOBS = 10_000;
  private static final int PROGRAMS = 20;

  @TempDir private Path folder;
  private Cluster cluster;
  private SparkSession spark;

  @BeforeEach
  void start() throws IOException {
    cluster = new Cluster();
    spark = Cluster.connect(cluster.settings());
  }

  @AfterEach
  void stop() {
    spark.stop();
    cluster.close();
  }

  /** Kills a worker once some tasks have ended. Returns the count of those that then fail. */
  private AtomicInteger killWorkerAfter(int tasks) {
    AtomicInteger ended = new AtomicInteger();
    AtomicInteger failed = new AtomicInteger();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                if (ended.incrementAndGet() == tasks) cluster.killWorker();
                if (end.reason() != Success$.MODULE$) failed.incrementAndGet();
              }
            });
    return failed;
  }

  /** These commands take longer than {@link Command#run} waits. */
  private static List<String> linesOf(Command command) throws IOException {
    return command.start().inputReader(StandardCharsets.UTF_8).lines().toList();
  }

  private static Command belljar(Object... arguments) {
    return Command.of(Repository.resolve("belljar")).with(List.of(arguments));
  }

  @Test
  void aQueryLosesAndRepeatsNoRowWithItsWorker() throws IOException {
    GuestFunction.register(
        spark,
        "twice",
        Customer.jarIn(folder),
        Customer.method("twice"),
        Limits.defaults(),
        OnFailure.NULL_WITH_ERROR);
    String table = folder.resolve("table").toString();
    AtomicInteger failed = killWorkerAfter(3);
    spark.range(0, ROWS, 1, 20).selectExpr("twice(id) r").select("r.*").write().parquet(table);
    Row found =
        spark
            .read()
            .parquet(table)
            .selectExpr("count(*)", "count(DISTINCT value)", "sum(value)", "count(error)")
            .head();
    assertEquals(RowFactory.create(ROWS, ROWS, ROWS * (ROWS - 1), 0L), found);
    assertTrue(failed.get() > 0);
  }

  @Test
  void jobsGiveTheResultsOfTheCommandThoughAWorkerIsKilled() throws IOException {
    for (int i = 0; i < PROGRAMS; i++)
      Files.writeString(
          folder.resolve("P" + i + ".java"),
          """
          void main(String[] args) {
            int n = Integer.parseInt(args[0]);
            if (n %% 101 == 0) System.exit(7);
            IO.println(IO.readln() + n * %d / (n %% 97));
          }%s"""
              .formatted(i, i == 0 ? " does not compile" : ""));
    Path jobs =
        Files.write(
            folder.resolve("jobs"),
            IntStream.range(0, JOBS)
                .mapToObj(
                    i ->
                        "{\"id\": %d, \"source\": \"P%d.java\", \"args\": [\"%1$d\"], \"stdin\": \"é\"}"
                            .formatted(i, i % (PROGRAMS + 1)))
                .toList());
    AtomicInteger failed = killWorkerAfter(12);
    List<String> results = SparkJobs.run(spark, jobs, folder).collectAsList();
    assertEquals(JOBS, results.size());
    assertIterableEquals(
        Results.comparable(linesOf(belljar("batch", "jobs").in(folder))),
        Results.comparable(results));
    assertTrue(failed.get() > 0);
  }

  @Test
  void submissionsGetTheGradesOfTheCommand() throws IOException {
    Path tests = Repository.resolve("examples/course/tests");
    Path submissions = tests.resolveSibling("submissions");
    Limits limits = Limits.builder().cpu(Duration.ofSeconds(2)).build();
    Course course = new Course(tests, List.of(), null, limits, Grants.none(), 0, true);
    List<Object> words =
        new ArrayList<>(List.of("test", "--json", "--coverage", "--max-cpu=2s", "--tests", tests));
    try (Stream<Path> entries = Files.list(submissions)) {
      words.addAll(entries.toList());
    }
    String[] fields = {"submission", "test", "outcome", "message", "linesCovered"};
    assertEquals(
        Results.fields(linesOf(belljar(words.toArray())), fields),
        Results.fields(SparkJobs.grade(spark, course, submissions).collectAsList(), fields));
  }

  @Test
  void theManualsExamplePrintsWhatItShows() throws IOException {
    List<String> lines =
        linesOf(
            Command.of(Repository.resolve("scripts/spark-cluster"), "examples/spark/Orders.java")
                .in(Repository.resolve("")));
    assertEquals(3, lines.size());
    assertTrue(
        Files.readString(Repository.resolve("docs/spark.md")).contains(String.join("\n", lines)));
  }
}
