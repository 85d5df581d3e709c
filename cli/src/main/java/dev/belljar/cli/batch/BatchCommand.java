package dev.belljar.cli.batch;

import dev.belljar.Engine;
import dev.belljar.cli.options.GrantOption;
import dev.belljar.cli.options.ParallelOption;
import dev.belljar.grading.batch.Batch;
import dev.belljar.grading.batch.JobTexts;
import dev.belljar.grading.batch.ResultWriter;
import dev.belljar.grading.job.JobRunner;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code belljar batch}: jobs in, results out, one line of JSON each. */
@Command(
    name = "batch",
    description =
        "Run many programs, each in a fresh isolate with limits. Reads a job from each line of JSON, and writes each result as a line of JSON.",
    customSynopsis = "belljar batch [--parallel N] [GRANTS] FILE|-",
    sortOptions = false,
    footer = {
      "",
      "The grants hold for all jobs.",
      "",
      "Fields of a job, with their defaults:",
      "  id, source (a file, folder, zip or list), main, classpath, args, options,",
      "  properties, env, assertions, stdin or stdinFile, stdoutFile, files, collect,",
      "  interactor (a job), collector, pauseGoal, deterministic, seed, maxFuel,",
      "  maxHeap (256m), maxStack (1m), maxCpu (10s), maxTime (30s), maxThreads (64),",
      "  maxOutput (16m), maxDirectMemory (64m), maxOpenFiles (256),",
      "  maxBytesWritten (256m)",
      "",
      "Example:",
      "  echo '{\"id\": 1, \"source\": \"Hello.java\", \"maxCpu\": \"2s\"}' | belljar batch -"
    })
public final class BatchCommand implements Callable<Integer> {
  @Mixin private ParallelOption parallel = new ParallelOption();

  @Mixin private GrantOption.Mixin granted = new GrantOption.Mixin();

  @Parameters(paramLabel = "FILE", description = "The jobs, or - for standard input.")
  private String file = "-";

  @Override
  public Integer call() throws IOException, InterruptedException {
    int workers = parallel.count();
    try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file);
        Progress progress = new Progress();
        JobRunner runner = new JobRunner(Engine.create(), granted.grants())) {
      // A signal must not leave the jobs' temporary folders behind.
      Runtime.getRuntime().addShutdownHook(new Thread(runner::close));
      ResultWriter results =
          new ResultWriter(new FileOutputStream(FileDescriptor.out), progress::add);
      new Batch(runner).run(new JobTexts(in), results, workers);
    }
    return 0;
  }
}
