package dev.belljar.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Everything that is not {@code belljar run}: help, the version and mistyped commands. */
@Command(
    name = "belljar",
    mixinStandardHelpOptions = true,
    description = "A Java Virtual Machine written in Java.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  belljar run Hello.java",
      "  belljar run -Xmx64m --max-time=30s -jar app.jar input.txt",
      "  belljar batch --parallel 4 jobs.jsonl",
      "  belljar serve --allow-net=localhost:8080 apps",
      "  belljar run --help"
    })
final class TopCommand implements Callable<Integer> {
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
            .addSubcommand(new InspectCommand())
            .addSubcommand(new JcmdCommand())
            .addSubcommand(BatchCommand.commandLine())
            .addSubcommand(ServeCommand.commandLine());
    commandLine.getCommandSpec().version(About.version());
    commandLine.setExpandAtFiles(false);
    commandLine.setParameterExceptionHandler((problem, arguments) -> report(problem, arguments[0]));
    return commandLine.execute(args);
  }

  @Command(
      name = "completion",
      description = "Print a script for bash: source <(belljar completion)")
  void completion() {
    System.out.println(About.resource("completion.bash"));
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(System.err);
    return ExitStatus.BAD_USAGE;
  }

  private static int report(ParameterException problem, String firstWord) {
    boolean isTop = problem.getCommandLine().getParent() == null;
    String message =
        problem instanceof UnmatchedArgumentException && isTop
            ? "unknown command '" + firstWord + "'"
            : problem.getMessage();
    System.err.println(
        "belljar: "
            + message
            + (isTop
                ? " (try 'belljar run ...' or 'belljar --help')"
                : " (see 'belljar " + firstWord + " --help')"));
    return ExitStatus.BAD_USAGE;
  }
}
