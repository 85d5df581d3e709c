package dev.belljar.cli;

import dev.belljar.vm.posix.Libc;
import java.util.Arrays;
import java.util.List;

/** The entry point of the {@code belljar} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Libc.linkInBackground();
    String command = args.length == 0 ? "" : args[0];
    if (!command.equals("run") && !command.equals("java")) System.exit(TopCommand.execute(args));
    List<String> words = Arrays.asList(args).subList(1, args.length);
    int status = command.equals("run") ? RunCommand.execute(words) : JavaCommand.execute(words);
    // The host has no shutdown hooks, and exit would first search for a logger.
    Runtime.getRuntime().halt(status);
  }
}
