package dev.belljar.grading.course;

import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.trial.TestResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All results of one submission.
 *
 * @param coverage null unless it was asked for and the submission compiled
 */
public record Grade(String submission, List<TestResult> results, @Nullable Lines coverage) {
  /** How many of the submission's lines the tests ran. */
  public record Lines(int covered, int total) {}

  public int count(Verdict verdict) {
    return (int) results.stream().filter(result -> result.verdict() == verdict).count();
  }

  /** All that neither passed nor was skipped. */
  public int failed() {
    return results.size() - count(Verdict.PASSED) - count(Verdict.SKIPPED);
  }
}
