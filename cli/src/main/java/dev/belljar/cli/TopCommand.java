package dev.belljar.cli;

import dev.belljar.Engine;
import dev.belljar.Limits;
import dev.belljar.cli.batch.BatchCommand;
import dev.belljar.cli.daemon.DaemonCommand;
import dev.belljar.cli.inspect.InspectCommand;
import dev.belljar.cli.jcmd.JcmdCommand;
import dev.belljar.cli.messages.ExitStatus;
import dev.belljar.cli.messages.Resources;
import dev.belljar.cli.options.UsageException;
import dev.belljar.cli.serve.ServeCommand;
import dev.belljar.cli.test.TestCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Everything that is not {@code belljar run}: help, the version and mistyped commands. */
@Command(
    name = "belljar",
    description = "A Java Virtual Machine written in Java.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  belljar run Hello.java",
      "  belljar run -Xmx64m --max-time=30s -jar app.jar input.txt",
      "  belljar test --tests tests --out grades submissions/*",
      "  belljar batch --parallel 4 jobs.jsonl",
      "  belljar serve --allow-net=localhost:8080 apps",
      "  belljar run --help"
    })
final class TopCommand implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  private boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  private boolean version;

  @Spec
  @SuppressWarnings("NullAway.Init") // Injected by picocli.
  private CommandSpec spec;

  static int execute(String[] args) {
    // Main starts guests itself; this entry is for the list of commands and for suggestions.
    CommandSpec run = CommandSpec.create();
    run.usageMessage().description("Run a class, jar, module or source file, as java would.");

    CommandLine commandLine =
        new CommandLine(new TopCommand())
            .addSubcommand("run", run)
            .addSubcommand(new DaemonCommand())
            .addSubcommand(new InspectCommand())
            .addSubcommand(new JcmdCommand())
            .addSubcommand(new TestCommand())
            .addSubcommand(new BatchCommand())
            .addSubcommand(new ServeCommand());
    commandLine.getCommandSpec().version(Engine.version());
    commandLine
        .registerConverter(Duration.class, TopCommand::time)
        .setOverwrittenOptionsAllowed(true);
    commandLine.setExecutionExceptionHandler(
        (problem, _, _) -> {
          if (!(problem instanceof IllegalArgumentException || problem instanceof IOException))
            throw problem;
          System.err.println("belljar: " + problem.getMessage());
          return ExitStatus.BAD_USAGE;
        });
    commandLine.setExpandAtFiles(false);
    commandLine.setParameterExceptionHandler((problem, arguments) -> report(problem, arguments[0]));
    return commandLine.execute(args);
  }

  @Command(
      name = "completion",
      description = "Print a script for bash: source <(belljar completion)")
  void completion() {
    System.out.println(Resources.text("completion.bash"));
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(System.err);
    return ExitStatus.BAD_USAGE;
  }

  private static Duration time(String text) {
    try {
      return Limits.parseTime(text);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  private static int report(ParameterException problem, String firstWord) {
    boolean isTop = problem.getCommandLine().getParent() == null;
    String message =
        (problem.getCause() instanceof UsageException own ? own : problem).getMessage();
    if (problem instanceof UnmatchedArgumentException unmatched) {
      if (isTop) message = "unknown command '" + firstWord + "'";
      else if (unmatched.isUnknownOption())
        message = "unknown option '" + unmatched.getUnmatched().getFirst() + "'";
    }
    System.err.println(
        "belljar: "
            + message
            + (isTop
                ? " (try 'belljar run ...' or 'belljar --help')"
                : " (see 'belljar " + firstWord + " --help')"));
    return ExitStatus.BAD_USAGE;
  }
}
