package dev.belljar.cli.daemon;

import dev.belljar.Client;
import dev.belljar.Daemon;
import dev.belljar.Engine;
import dev.belljar.cli.run.Caller;
import dev.belljar.cli.run.JavaCommand;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The daemon: one engine, which runs each client's command until it is time to leave. */
final class Resident {
  private static final Duration TICK = Duration.ofSeconds(1);

  /** Clients that differ get a daemon each. An idle one leaves once this many are ahead of it. */
  private static final int MAX_DAEMONS = 4;

  private final Daemon daemon;
  private final Duration maxIdle;
  private final Engine engine = Engine.create();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicLong finished = new AtomicLong();
  private volatile long lastUse = System.nanoTime();

  Resident(Daemon daemon, Duration maxIdle) {
    this.daemon = daemon;
    this.maxIdle = maxIdle;
  }

  /** Returns when the last guest has ended. */
  void serve() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::abort));
    List<Thread> services = new ArrayList<>();
    for (long lastCheck = System.nanoTime(); daemon.isReachable(); ) {
      daemon.accept(TICK, this::attend).ifPresent(services::add);
      if (since(lastCheck).compareTo(TICK) < 0) continue;
      lastCheck = System.nanoTime();
      services.removeIf(service -> !service.isAlive());
      if (isOutdated() || (services.isEmpty() && isUnwanted())) break;
    }
    daemon.close();
    for (Thread service : services) service.join();
  }

  private boolean isUnwanted() {
    return since(lastUse).compareTo(maxIdle) >= 0 || daemon.moreRecentlyUsed() >= MAX_DAEMONS;
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  /** The launcher names the build that it runs in a file beside the builds. */
  private static boolean isOutdated() {
    Path build = build();
    try {
      return !Files.readAllLines(build.resolveSibling("current")).contains(build.toString());
    } catch (IOException removed) {
      return true;
    }
  }

  private static Path build() {
    return Path.of(System.getProperty("belljar.build"));
  }

  /**
   * Kills all guests on a signal, so that the guests' temporary folders and confined children go
   * too.
   */
  private void abort() {
    daemon.close();
    engine.close();
  }

  private void attend(Client client) {
    switch (client.words().getFirst()) {
      case "status" ->
          answer(client, running + " running, " + finished + " finished; build " + build());
      case "stop" -> {
        daemon.close();
        int guests = running.get();
        answer(
            client,
            guests == 0
                ? "stopped"
                : "stops when its programs have ended (" + guests + " running)");
      }
      default -> run(client);
    }
  }

  private static void answer(Client client, String text) {
    new PrintStream(client.stdout(), true, System.out.charset())
        .println("daemon " + ProcessHandle.current().pid() + ": " + text);
    client.exit(0);
  }

  private void run(Client client) {
    ClientCaller caller = new ClientCaller(client, engine);
    int status;
    running.incrementAndGet();
    daemon.noteUse();
    try {
      status = JavaCommand.executeEither(client.words(), caller);
      finished.incrementAndGet();
    } catch (Caller.Refusal refusal) {
      client.refuse();
      return;
    } finally {
      lastUse = System.nanoTime();
      running.decrementAndGet();
    }
    if (caller.hasCrashed(status)) daemon.close();
    caller.commit();
    client.exit(status);
  }
}
