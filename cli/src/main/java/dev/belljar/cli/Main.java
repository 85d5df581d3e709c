package dev.belljar.cli;

import dev.belljar.cli.run.Caller;
import dev.belljar.cli.run.JavaCommand;
import dev.belljar.cli.run.ProcessCaller;
import dev.belljar.cli.run.RunCommand;
import java.util.Arrays;
import java.util.List;

/** The entry point of the {@code belljar} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    String command = args.length == 0 ? "" : args[0];
    if (!command.equals("run") && !command.equals("java")) System.exit(TopCommand.execute(args));
    List<String> words = Arrays.asList(args).subList(1, args.length);
    Caller caller = new ProcessCaller();
    int status =
        command.equals("run")
            ? new RunCommand(caller).execute(words)
            : JavaCommand.execute(words, caller);
    // The host has no shutdown hooks, and exit would first search for a logger.
    Runtime.getRuntime().halt(status);
  }
}
