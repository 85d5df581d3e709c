package dev.belljar.internal.deploy;

import dev.belljar.vm.host.net.HeldPorts;
import dev.belljar.vm.host.net.Tenancy;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Isolate;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Runs a program in one isolate after another, whenever its code has changed in a way that takes a
 * restart. Each version has ended before the next starts, so they never compete for a file or a
 * database. The host holds the listening sockets, and connections wait there meanwhile.
 */
public final class Restarts {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(5);

  /** A browser keeps its connections open, and a developer is waiting. */
  private static final Duration LAST_CALL = Duration.ofMillis(200);

  private static final Duration DRAIN_TIME = Duration.ofSeconds(5);

  /** What is restarted. Its methods are called on one thread at a time. */
  public interface Subject {
    /**
     * @param restart takes the reason why this version is out of date, on any thread
     */
    Isolate launch(Tenancy tenancy, Consumer<String> restart);

    void restarting(String reason);

    /** The new version asks for connections, so long after the restart began. */
    void listening(Duration time);

    /** A restarted version has failed. The next change starts another. */
    void failed(Ending ending);
  }

  private final Subject subject;
  private final HeldPorts ports = new HeldPorts();
  private final CompletableFuture<Void> finished = new CompletableFuture<>();
  private volatile ApplicationVersion version;
  private CompletableFuture<String> outdated = new CompletableFuture<>();

  /** Whether the next end of the program is the last. */
  private volatile boolean isEnding;

  /** Starts the first version, and throws what its launch throws. */
  public Restarts(Subject subject) {
    this.subject = subject;
    version = launch();
  }

  public void start() {
    Thread.ofPlatform().name("belljar-restarts").daemon().start(this::run);
  }

  private ApplicationVersion launch() {
    CompletableFuture<String> reason = outdated = new CompletableFuture<>();
    return new ApplicationVersion(
        tenancy -> subject.launch(tenancy, reason::complete), ports, DRAIN_TIME);
  }

  private void run() {
    try (ports) {
      for (long began = 0; awaitChange(began); ) {
        began = System.nanoTime();
        subject.restarting(outdated.resultNow());
        var _ = version.stop(LAST_CALL);
        synchronized (this) {
          if (isEnding) break;
          version.isolate().close();
          version = launch();
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      finished.completeExceptionally(e);
    }
    finished.complete(null);
  }

  /**
   * Returns false if the program is over.
   *
   * @param began when the restart that led to this version did, or zero for the first version
   */
  private boolean awaitChange(long began) throws InterruptedException {
    boolean isStarting = began != 0;
    boolean hasFailed = false;
    while (isEnding || !outdated.isDone()) {
      Ending ending = version.isolate().ending();
      if (ending != null && (isEnding || began == 0 || version.isFinishedBy(ending))) return false;
      if (ending != null && !hasFailed) {
        hasFailed = true;
        subject.failed(ending);
      }
      if (ending == null && isStarting && version.isAccepting()) {
        isStarting = false;
        subject.listening(Duration.ofNanos(System.nanoTime() - began));
      }
      version.maintain();
      Thread.sleep(POLL_INTERVAL);
    }
    return true;
  }

  /** No version follows the current one. */
  public synchronized void stopRestarting() {
    isEnding = true;
  }

  /** Completes when the last version has ended, and the ports are closed. */
  public CompletableFuture<Void> finished() {
    return finished;
  }
}
