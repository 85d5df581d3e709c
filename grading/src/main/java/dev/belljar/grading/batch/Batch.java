package dev.belljar.grading.batch;

import dev.belljar.grading.job.Job;
import dev.belljar.grading.job.JobRunner;
import dev.belljar.grading.job.Report;
import dev.belljar.grading.room.Allotment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes jobs from their lines in order, and gives each line a result. */
public final class Batch {
  private final JobRunner runner;

  /** For the input and the captured output of jobs, until their results are written. */
  private final Allotment hostHeap = new Allotment(Runtime.getRuntime().maxMemory() / 2);

  private record Admitted(@Nullable Object id, long line, Job job, Allotment.Share share) {}

  public Batch(JobRunner runner) {
    this.runner = runner;
  }

  /** Returns when every line has its result. Paths start at the working directory. */
  public void run(JobTexts lines, ResultWriter results, int workers)
      throws IOException, InterruptedException {
    // Daemons, because one may be waiting for input when another fails to write.
    ExecutorService pool =
        Executors.newFixedThreadPool(
            workers, Thread.ofPlatform().name("belljar-worker-", 1).daemon().factory());
    var finished = new ExecutorCompletionService<Boolean>(pool);
    for (int i = 0; i < workers; i++) finished.submit(() -> work(lines, results));
    try {
      for (int i = 0; i < workers; i++) finished.take().get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) throw cause;
      throw new IllegalStateException(e.getCause());
    }
    pool.shutdown();
  }

  /**
   * Runs one job on the current thread. Several threads may do so at once.
   *
   * @param copy where its paths start. The user never sees this folder, so no file may go there.
   */
  public void runInCopy(JobText line, Path copy, ResultWriter results)
      throws IOException, InterruptedException {
    Admitted job = admit(line, copy, each -> refuseOutputIn(copy, each), results);
    if (job != null) finish(job, results);
  }

  private static void refuseOutputIn(Path copy, Job job) {
    if (Stream.concat(
            Stream.of(job.stdoutFile()), job.collect().stream().map(Job.Wanted::destination))
        .anyMatch(file -> file != null && file.startsWith(copy)))
      throw new IllegalArgumentException(
          "a file that is written to a relative path would stay on another machine: give an absolute one on shared storage");
    if (job.interactor() != null) refuseOutputIn(copy, job.interactor());
  }

  private boolean work(JobTexts lines, ResultWriter results)
      throws IOException, InterruptedException {
    while (runNext(lines, results)) {
      // Each job has a call of its own, so that a worker that waits holds nothing of the last.
    }
    return true;
  }

  /** Returns false at the end of the input. */
  private boolean runNext(JobTexts lines, ResultWriter results)
      throws IOException, InterruptedException {
    Admitted next = admitNext(lines, results);
    if (next != null) finish(next, results);
    return next != null;
  }

  private void finish(Admitted next, ResultWriter results)
      throws IOException, InterruptedException {
    try (var _ = next.share) {
      results.write(next.id, next.line, runner.run(next.job, next.line));
    }
  }

  /** Only one worker at a time holds a line for which there is no room yet. */
  private synchronized @Nullable Admitted admitNext(JobTexts lines, ResultWriter results)
      throws IOException, InterruptedException {
    for (JobText line = lines.next(); line != null; line = lines.next()) {
      Admitted job = admit(line, Path.of(""), _ -> {}, results);
      if (job != null) return job;
    }
    return null;
  }

  /** Returns null once it has reported that the line is no job. */
  private @Nullable Admitted admit(
      JobText line, Path folder, Consumer<Job> check, ResultWriter results)
      throws IOException, InterruptedException {
    JobParser parser = new JobParser(line, folder);
    try {
      Job job = parser.parse();
      check.accept(job);
      long input = (long) line.text().length() * Lines.BYTES_PER_CHARACTER;
      return new Admitted(
          parser.id(), line.number(), job, hostHeap.take(input + job.reportBytes()));
    } catch (IllegalArgumentException e) {
      results.write(parser.id(), line.number(), Report.invalid(line.number(), e));
      return null;
    }
  }
}
