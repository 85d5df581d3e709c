package dev.belljar.grading.trial;

import dev.belljar.Usage;
import dev.belljar.grading.job.Verdict;

/**
 * What became of one test, or of a class or submission whose tests could not run.
 *
 * @param className empty for a whole submission
 * @param name empty for a whole class
 */
public record TestResult(
    String className,
    String name,
    String displayName,
    Verdict verdict,
    String message,
    String trace,
    String stdout,
    String stderr,
    Usage usage) {

  public static TestResult notRun(String className, Verdict verdict, String message) {
    return new TestResult(className, "", className, verdict, message, "", "", "", Usage.NONE);
  }

  TestResult underSeed(int seed) {
    String told = "under seed " + seed + ": " + message;
    return new TestResult(
        className, name, displayName, verdict, told, trace, stdout, stderr, usage);
  }

  /** Such as {@code shop.CartTest.adds(int)[2]}. */
  public String fullName() {
    return name.isEmpty() ? className : className + "." + name;
  }
}
