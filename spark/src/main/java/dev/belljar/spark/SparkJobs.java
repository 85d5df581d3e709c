package dev.belljar.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.Grants;
import dev.belljar.grading.batch.JobParser;
import dev.belljar.grading.batch.JobText;
import dev.belljar.grading.batch.JobTexts;
import dev.belljar.grading.batch.ResultWriter;
import dev.belljar.grading.course.Course;
import dev.belljar.grading.course.Submission;
import dev.belljar.grading.job.Job;
import dev.belljar.grading.results.GradeBook;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;
import scala.Tuple3;

/**
 * Spreads the work of {@code belljar batch} and {@code belljar test} over a cluster. The results
 * are those commands' lines of JSON. As with any dataset, each action on them does the work again.
 */
public final class SparkJobs {
  // The most that a task gets, and so the most that a lost one has to repeat.
  private static final int JOBS_PER_TASK = 500;
  private static final int SUBMISSIONS_PER_TASK = 50;

  private SparkJobs() {}

  /**
   * Returns a result for each job in a file. The jobs have no grants.
   *
   * @param folder where the paths in jobs start. Each executor gets a copy of it.
   */
  public static Dataset<String> run(SparkSession spark, Path jobs, Path folder) throws IOException {
    Broadcast<Parcel> files = new Parcel(Map.of("", folder)).send(spark);
    // Tuples, because Kryo, which a session may choose, cannot write records.
    Map<List<?>, List<Tuple3<Long, String, Boolean>>> byProgram = new LinkedHashMap<>();
    try (InputStream in = Files.newInputStream(jobs)) {
      JobTexts texts = new JobTexts(in);
      for (JobText text = texts.next(); text != null; text = texts.next())
        byProgram
            .computeIfAbsent(programOf(text, folder), _ -> new ArrayList<>())
            .add(new Tuple3<>(text.number(), text.text(), text.isCut()));
    }
    var inOrder = byProgram.values().stream().flatMap(List::stream).toList();
    JavaRDD<String> results =
        slices(spark, inOrder, JOBS_PER_TASK)
            .map(job -> resultOf(new JobText(job._1(), job._2(), job._3()), files.value()));
    return spark.createDataset(results.rdd(), Encoders.STRING());
  }

  /** Equal for the jobs that gain from running on the same executor. */
  private static List<?> programOf(JobText text, Path folder) {
    try {
      Job job = new JobParser(text, folder).parse();
      return List.of(job.sources(), job.settings().classPath(), String.valueOf(job.main()));
    } catch (IllegalArgumentException reportedByItsTask) {
      return List.of();
    }
  }

  private static String resultOf(JobText job, Parcel files)
      throws IOException, InterruptedException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      Resident.INSTANCE.batch().runInCopy(job, files.folder(), new ResultWriter(line, _ -> {}));
    } finally {
      Reference.reachabilityFence(files);
    }
    Resident.INSTANCE.checkWanted();
    return line.toString(UTF_8).stripTrailing();
  }

  /**
   * Returns a result for each test of each submission, and each one's coverage if that is measured.
   *
   * @param submissions a folder, in which each entry that is not hidden is a submission
   * @throws IllegalArgumentException if the course has grants
   */
  public static Dataset<String> grade(SparkSession spark, Course course, Path submissions)
      throws IOException {
    if (course.grants() != Grants.none())
      throw new IllegalArgumentException("Grants do not travel to executors: use Grants.none()");
    List<Path> paths;
    try (Stream<Path> entries = Files.list(submissions)) {
      paths = entries.filter(each -> !each.toFile().isHidden()).sorted().toList();
    }
    Map<String, Path> sent = new LinkedHashMap<>();
    SentCourse remote = SentCourse.of(course, sent);
    List<Tuple2<String, String>> places = new ArrayList<>();
    for (Submission each : Submission.at(paths, Set.of(GradeBook.SUMMARY)))
      places.add(new Tuple2<>(each.name(), SentCourse.place(each.path(), sent)));
    Broadcast<Parcel> files = new Parcel(sent).send(spark);
    JavaRDD<String> results =
        slices(spark, places, SUBMISSIONS_PER_TASK)
            .mapPartitions(slice -> remote.grade(slice, files.value()).iterator());
    return spark.createDataset(results.rdd(), Encoders.STRING());
  }

  /** Cuts a list into runs of neighbours, and makes enough to keep each core busy to the end. */
  private static <T> JavaRDD<T> slices(SparkSession spark, List<T> all, int mostPerSlice) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    int count = Math.max(2 * context.defaultParallelism(), Math.ceilDiv(all.size(), mostPerSlice));
    return context.parallelize(all, Math.clamp(all.size(), 1, count));
  }
}
