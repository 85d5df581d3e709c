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
import org.jspecify.annotations.Nullable;

/** Takes jobs from their lines in order, and gives each line a result. */
public final class Batch {
  private final JobRunner runner;
  private final Path folder;

  /** For the input and the captured output of jobs, until their results are written. */
  private final Allotment hostHeap = new Allotment(Runtime.getRuntime().maxMemory() / 2);

  private record Admitted(@Nullable Object id, long line, Job job, Allotment.Share share) {}

  /**
   * @param folder where the paths in jobs start
   */
  public Batch(JobRunner runner, Path folder) {
    this.runner = runner;
    this.folder = folder;
  }

  /** Returns when every line has its result. */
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

  /** Runs one job on the current thread. Several threads may do so at once. */
  public void run(JobText line, ResultWriter results) throws IOException, InterruptedException {
    Admitted job = admit(line, results);
    if (job != null) finish(job, results);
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
      Admitted job = admit(line, results);
      if (job != null) return job;
    }
    return null;
  }

  /** Returns null once it has reported that the line is no job. */
  private @Nullable Admitted admit(JobText line, ResultWriter results)
      throws IOException, InterruptedException {
    JobParser parser = new JobParser(line, folder);
    try {
      Job job = parser.parse();
      long input = (long) line.text().length() * Lines.BYTES_PER_CHARACTER;
      return new Admitted(
          parser.id(), line.number(), job, hostHeap.take(input + job.reportBytes()));
    } catch (IllegalArgumentException e) {
      results.write(parser.id(), line.number(), Report.invalid(line.number(), e));
      return null;
    }
  }
}
