package dev.belljar.cli.daemon;

import dev.belljar.Daemon;
import dev.belljar.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code belljar daemon}. */
@Command(
    name = "daemon",
    description = "List or stop the resident engines of 'belljar run --daemon'.",
    synopsisSubcommandLabel = "(status | stop)")
public final class DaemonCommand {
  /** As the status action of an init script ends when its service is not running. */
  private static final int NOT_RUNNING = 3;

  @Command(name = "status", description = "List your daemons. Exits with 3 if there is none.")
  int status() throws IOException {
    return ask("status") ? 0 : NOT_RUNNING;
  }

  @Command(name = "stop", description = "Stop your daemons. Programs that are running may finish.")
  void stop() throws IOException {
    var _ = ask("stop");
  }

  private static boolean ask(String word) throws IOException {
    boolean isAnswered = Daemon.callEach(List.of(word)) > 0;
    if (!isAnswered) System.out.println("no daemon is running");
    return isAnswered;
  }

  /** What a client starts. */
  @Command(name = "serve", hidden = true)
  void serve() throws IOException, InterruptedException {
    // A failure leaves the daemon open until it is in the log, which closing would find empty and
    // remove.
    Duration maxIdle = Limits.parseTime(System.getProperty("belljar.daemon.idle", "15m"));
    new Resident(Daemon.open(), maxIdle).serve();
  }
}
