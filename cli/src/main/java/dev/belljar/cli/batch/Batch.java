package dev.belljar.cli.batch;

import dev.belljar.grading.job.Job;
import dev.belljar.grading.job.JobRunner;
import dev.belljar.grading.job.Report;
import dev.belljar.grading.room.Allotment;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Takes jobs from their lines in order, and gives each line a result. */
final class Batch {
  private final JobTexts lines;
  private final JobRunner runner;
  private final ResultWriter results;

  /** For the input and the captured output of jobs, until their results are written. */
  private final Allotment hostHeap = new Allotment(Runtime.getRuntime().maxMemory() / 2);

  private record Admitted(@Nullable Object id, long line, Job job, Allotment.Share share) {}

  Batch(Lines lines, JobRunner runner, ResultWriter results) {
    this.lines = new JobTexts(lines);
    this.runner = runner;
    this.results = results;
  }

  /** Returns when every line has its result. */
  void run(int workers) throws IOException, InterruptedException {
    // Daemons, because one may be waiting for input when another fails to write.
    ExecutorService pool =
        Executors.newFixedThreadPool(
            workers, Thread.ofPlatform().name("belljar-worker-", 1).daemon().factory());
    var finished = new ExecutorCompletionService<Boolean>(pool);
    for (int i = 0; i < workers; i++) finished.submit(this::work);
    try {
      for (int i = 0; i < workers; i++) finished.take().get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) throw cause;
      throw new IllegalStateException(e.getCause());
    }
    pool.shutdown();
  }

  private boolean work() throws IOException, InterruptedException {
    while (runNext()) {
      // Each job has a call of its own, so that a worker that waits holds nothing of the last.
    }
    return true;
  }

  /** Returns false at the end of the input. */
  private boolean runNext() throws IOException, InterruptedException {
    Admitted next = admitNext();
    if (next == null) return false;
    try (var _ = next.share) {
      results.write(next.id, next.line, runner.run(next.job, next.line));
    }
    return true;
  }

  /** Only one worker at a time holds a line for which there is no room yet. */
  private synchronized @Nullable Admitted admitNext() throws IOException, InterruptedException {
    for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
      JobParser parser = new JobParser(line);
      try {
        Job job = parser.parse();
        long input = (long) line.text().length() * Lines.BYTES_PER_CHARACTER;
        return new Admitted(
            parser.id(), line.number(), job, hostHeap.take(input + job.reportBytes()));
      } catch (IllegalArgumentException e) {
        results.write(parser.id(), line.number(), Report.invalid(line.number(), e));
      }
    }
    return null;
  }
}
