package dev.belljar.cli;

import dev.belljar.Grants;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belljar batch}: jobs in, results out, one line of JSON each. */
@Command(
    name = "batch",
    description =
        "Run many programs, each in a fresh isolate with limits. Reads a job from each line of JSON, and writes each result as a line of JSON.",
    customSynopsis = "belljar batch [--parallel N] [GRANTS] FILE|-",
    footer = {
      "",
      "Grants, for all jobs:",
      "  --allow-read=PATH, --allow-write=PATH, --allow-net=HOST:PORT,",
      "  --allow-env[=NAME], --allow-run[=PROGRAM], --allow-all",
      "",
      "Fields of a job, with their defaults:",
      "  id, classpath (a list), main or source (a .java file), args (a list), stdin,",
      "  maxHeap (256m), maxStack (1m), maxCpu (10s), maxTime (30s), maxThreads (64),",
      "  maxOutput (16m)",
      "",
      "Example:",
      "  echo '{\"id\": 1, \"source\": \"Hello.java\", \"maxCpu\": \"2s\"}' | belljar batch -"
    })
final class BatchCommand implements Callable<Integer> {
  @Option(
      names = "--parallel",
      paramLabel = "N",
      description =
          "The most jobs to run at once, if memory allows (default: one for each processor).")
  private String parallel = Integer.toString(Runtime.getRuntime().availableProcessors());

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  /**
   * Unknown options are kept among the words, so that grants are read as {@code run} reads them.
   */
  static CommandLine commandLine() {
    return new CommandLine(new BatchCommand()).setUnmatchedOptionsArePositionalParams(true);
  }

  @Override
  public Integer call() throws InterruptedException {
    try {
      Grants grants = Grants.none();
      List<String> files = new ArrayList<>();
      for (String word : words) {
        Grant grant = Grant.parse(word);
        if (grant != null) grants = grant.addTo(grants);
        else if (word.startsWith("-") && !word.equals("-"))
          throw new UsageException("unknown option '" + word + "' (see 'belljar batch --help')");
        else files.add(word);
      }
      if (files.size() != 1)
        throw new UsageException("batch needs one file of jobs, or - for standard input");
      run(
          files.getFirst(),
          Quantities.integer("--parallel " + parallel, parallel, 1, 4096),
          grants);
      return 0;
    } catch (UsageException | IOException e) {
      System.err.println("belljar: " + e.getMessage());
      return ExitStatus.BAD_USAGE;
    }
  }

  private static void run(String file, int workers, Grants grants)
      throws IOException, InterruptedException {
    try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file);
        Progress progress = new Progress();
        JobRunner runner = new JobRunner(grants)) {
      // A signal must not leave the jobs' temporary folders behind.
      Runtime.getRuntime().addShutdownHook(new Thread(runner::close));
      ResultWriter results = new ResultWriter(new FileOutputStream(FileDescriptor.out), progress);
      new Batch(new Lines(in), runner, results).run(workers);
    }
  }
}
