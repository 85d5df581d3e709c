package dev.belljar.cli;

import java.util.Arrays;

/** The entry point of the {@code belljar} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    if (args.length == 0 || !args[0].equals("run")) System.exit(TopCommand.execute(args));
    int status = RunCommand.execute(Arrays.asList(args).subList(1, args.length));
    // The host has no shutdown hooks, and exit would first search for a logger.
    Runtime.getRuntime().halt(status);
  }
}
