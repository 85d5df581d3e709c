package dev.belljar.cli.daemon;

import dev.belljar.Daemon;
import dev.belljar.cli.messages.ExitStatus;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * The entry point of a run with the daemon. Its arguments are the whole command that the launcher
 * would have run without: the host JVM, its options, the main class and the user's words.
 */
public final class ClientMain {
  private static final String MAIN_CLASS = "dev.belljar.cli.Main";

  /** These options of the host suit only a process that runs one guest. */
  private static final String RUN_FLAGS = "/run.flags";

  private ClientMain() {}

  public static void main(String[] plainCommand) {
    Runtime.getRuntime().halt(run(Arrays.asList(plainCommand)));
  }

  private static int run(List<String> plainCommand) {
    int firstWord = plainCommand.indexOf(MAIN_CLASS) + 1;
    List<String> daemon = new ArrayList<>();
    for (String word : plainCommand.subList(0, firstWord))
      if (!word.endsWith(RUN_FLAGS)) daemon.add(word);
    daemon.add("daemon");
    daemon.add("serve");
    try {
      try {
        OptionalInt status =
            Daemon.call(daemon, plainCommand.subList(firstWord, plainCommand.size()));
        if (status.isPresent()) return status.getAsInt();
      } catch (ConnectException e) {
        System.err.println("belljar: running without the daemon: " + e.getMessage());
      }
      Daemon.runInstead(plainCommand.size());
    } catch (IOException e) {
      System.err.println("belljar: " + e.getMessage());
    }
    return ExitStatus.CRASHED;
  }
}
