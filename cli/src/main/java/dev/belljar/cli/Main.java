package dev.belljar.cli;

import java.util.Arrays;

/** The entry point of the {@code belljar} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    boolean runsGuest = args.length > 0 && args[0].equals("run");
    System.exit(
        runsGuest
            ? RunCommand.execute(Arrays.asList(args).subList(1, args.length))
            : TopCommand.execute(args));
  }
}
