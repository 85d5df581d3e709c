package dev.belljar.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.Grants;
import dev.belljar.Limits;
import dev.belljar.grading.course.Course;
import dev.belljar.grading.course.Grade;
import dev.belljar.grading.course.Grader;
import dev.belljar.grading.course.Submission;
import dev.belljar.grading.results.JsonResults;
import dev.belljar.grading.trial.TestResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A {@link Course} whose paths are places in a {@link Parcel}. */
record SentCourse(
    String tests,
    List<String> libraries,
    @Nullable String files,
    Limits limits,
    int seeds,
    boolean measuresCoverage)
    implements Serializable {

  /**
   * @param sent gains the course's files, by their places
   */
  static SentCourse of(Course course, Map<String, Path> sent) {
    Path secret = course.tests().toAbsolutePath().normalize();
    List<String> libraries = new ArrayList<>();
    for (Path library : course.libraries()) {
      if (secret.startsWith(library.toAbsolutePath().normalize()))
        throw new IllegalArgumentException(
            "The library " + library + " holds the tests, which submissions could then read");
      libraries.add(place(library, sent));
    }
    return new SentCourse(
        place(course.tests(), sent),
        libraries,
        course.files() == null ? null : place(course.files(), sent),
        course.limits(),
        course.seeds(),
        course.measuresCoverage());
  }

  /** Gives a file a folder of its own, in which it keeps its name. */
  static String place(Path path, Map<String, Path> sent) {
    String place = sent.size() + "/" + path.toAbsolutePath().normalize().getFileName();
    sent.put(place, path);
    return place;
  }

  /**
   * Returns the lines of {@code belljar test --json}.
   *
   * @param places the name and the place of each submission
   */
  List<String> grade(Iterator<Tuple2<String, String>> places, Parcel parcel)
      throws IOException, InterruptedException {
    Path folder = parcel.folder();
    List<Submission> submissions = new ArrayList<>();
    places.forEachRemaining(
        each -> submissions.add(new Submission(each._1(), folder.resolve(each._2()))));
    Course course =
        new Course(
            folder.resolve(tests),
            libraries.stream().map(folder::resolve).toList(),
            files == null ? null : folder.resolve(files),
            limits,
            Grants.none(),
            seeds,
            measuresCoverage);
    Lines lines = new Lines();
    try (Grader grader = new Grader(course, 1, Resident.INSTANCE.engine())) {
      grader.grade(submissions, lines);
    } finally {
      Reference.reachabilityFence(parcel);
    }
    Resident.INSTANCE.checkWanted();
    return lines.out.toString(UTF_8).lines().toList();
  }

  private static final class Lines implements Grader.Listener {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Override
    public synchronized void tested(String submission, TestResult result) throws IOException {
      JsonResults.writeLine(out, submission, result);
    }

    @Override
    public synchronized void graded(Grade grade) throws IOException {
      if (grade.coverage() != null)
        JsonResults.writeLine(out, grade.submission(), grade.coverage());
    }
  }
}
