package dev.belljar.cli.test;

import dev.belljar.cli.messages.Terminal;
import dev.belljar.grading.course.Grade;
import dev.belljar.grading.course.Grader;
import dev.belljar.grading.course.Submission;
import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.results.GradeBook;
import dev.belljar.grading.results.JsonResults;
import dev.belljar.grading.trial.TestResult;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shows results as they come: a table or lines of JSON, and a progress bar on a terminal. */
final class Display implements Grader.Listener, AutoCloseable {
  private static final int BAR = 30;
  private static final int LONGEST_MESSAGE = 100;
  private static final int MOST_FAILURES = 20;

  /** A submission chose these texts, and must not steer the terminal with them. */
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final boolean showsBar = Terminal.isAt(2);
  private final boolean json;
  private final @Nullable GradeBook book;
  private final int total;
  private final String format;

  /** The table keeps the order of the command line, so a row may have to wait for others. */
  private final Deque<String> due = new ArrayDeque<>();

  private final Map<String, String> rows = new HashMap<>();
  private int graded;
  private int tests;

  Display(List<Submission> submissions, boolean json, boolean coverage, @Nullable GradeBook book)
      throws IOException {
    this.json = json;
    this.book = book;
    total = submissions.size();
    submissions.forEach(each -> due.add(each.name()));
    int width =
        Math.max("submission".length(), due.stream().mapToInt(String::length).max().orElse(0));
    format = "%-" + width + "s  %6s  %6s  %7s" + (coverage ? "  %8s" : "") + "\n";
    if (!json) print(format.formatted("submission", "passed", "failed", "skipped", "coverage"));
    drawBar();
  }

  @Override
  public synchronized void tested(String submission, TestResult result) throws IOException {
    tests++;
    eraseBar();
    if (json) JsonResults.writeLine(out, submission, result);
    drawBar();
  }

  @Override
  public synchronized void graded(Grade grade) throws IOException {
    if (book != null) book.add(grade);
    graded++;
    eraseBar();
    if (!json) rows.put(grade.submission(), rowOf(grade));
    else if (grade.coverage() != null)
      JsonResults.writeLine(out, grade.submission(), grade.coverage());
    while (rows.containsKey(due.peek())) print(rows.remove(due.remove()));
    drawBar();
  }

  private String rowOf(Grade grade) {
    Grade.Lines lines = grade.coverage();
    StringBuilder row =
        new StringBuilder(
            format.formatted(
                plain(grade.submission()),
                grade.count(Verdict.PASSED),
                grade.failed(),
                grade.count(Verdict.SKIPPED),
                lines == null || lines.total() == 0
                    ? "-"
                    : 100 * lines.covered() / lines.total() + "%"));
    grade.results().stream()
        .filter(each -> each.verdict() != Verdict.PASSED && each.verdict() != Verdict.SKIPPED)
        .limit(MOST_FAILURES)
        .forEach(each -> row.append("  ").append(describe(each)).append('\n'));
    if (grade.failed() > MOST_FAILURES)
      row.append("  and ").append(grade.failed() - MOST_FAILURES).append(" more\n");
    return row.toString();
  }

  private static String describe(TestResult result) {
    String message = result.message().strip().replaceAll("\\s*\n\\s*", " ");
    if (result.verdict() == Verdict.COMPILE_ERROR)
      message = result.message().lines().findFirst().orElse("");
    if (message.length() > LONGEST_MESSAGE) message = message.substring(0, LONGEST_MESSAGE) + "...";
    String name = result.fullName().isEmpty() ? "" : result.fullName() + ": ";
    return plain(name + result.verdict() + ": " + message);
  }

  private static String plain(String text) {
    return CONTROL.matcher(text).replaceAll("?");
  }

  private void print(@Nullable String text) throws IOException {
    if (text != null) out.write(text.getBytes(StandardCharsets.UTF_8));
  }

  private void drawBar() {
    if (!showsBar) return;
    int filled = BAR * graded / total;
    System.err.print(
        "[%s%s] %d of %d submissions, %d tests"
            .formatted("#".repeat(filled), "-".repeat(BAR - filled), graded, total, tests));
  }

  private void eraseBar() {
    if (showsBar) System.err.print("\r\033[K");
  }

  @Override
  public synchronized void close() {
    eraseBar();
  }
}
