package dev.belljar.cli;

import dev.belljar.cli.run.JavaCommand;
import dev.belljar.cli.run.ProcessCaller;
import java.util.Arrays;

/** The entry point of the {@code belljar} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    HostHeap.collectWheneverItGrows();
    String command = args.length == 0 ? "" : args[0];
    if (!command.equals("run") && !command.equals("java")) System.exit(TopCommand.execute(args));
    int status = JavaCommand.executeEither(Arrays.asList(args), new ProcessCaller());
    // The host has no shutdown hooks, and exit would first search for a logger.
    Runtime.getRuntime().halt(status);
  }
}
