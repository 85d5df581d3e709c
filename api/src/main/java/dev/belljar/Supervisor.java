package dev.belljar;

import dev.belljar.DeploymentEvent.Deployed;
import dev.belljar.DeploymentEvent.Ended;
import dev.belljar.DeploymentEvent.Failed;
import dev.belljar.DeploymentEvent.Retired;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the newest working version of one jar or folder running. It starts each beside the last,
 * retires that in the background, and restarts a version that has ended.
 */
final class Supervisor<V extends Supervisor.Version> implements AutoCloseable {
  private static final Duration FIRST_DELAY = Duration.ofMillis(100);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);

  /** A version that has run for this long has recovered, and its next delay is short again. */
  private static final Duration RECOVERY = Duration.ofSeconds(10);

  /** A running plugin or application. */
  interface Version {
    Isolate isolate();

    /**
     * Takes no more work, and waits for what it has. Returns whether that was finished in time.
     *
     * @param last whether no version follows
     */
    boolean drain(boolean last) throws InterruptedException;

    /** Whether this is the version's proper end, which calls for no restart. */
    default boolean isFinishedBy(Result result) {
      return false;
    }

    /** Called often while it is the current version. */
    default void maintain() {}
  }

  interface Starter<V> {
    /** Starts a version and switches over to it, or throws and leaves all as it was. */
    V start(PrivateCopy code, @Nullable V previous) throws InterruptedException;
  }

  private final Path source;
  private final WatchedCode watched;
  private final Starter<V> starter;
  private final Consumer<DeploymentEvent> listener;
  private final Set<Thread> retirements = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Thread thread;
  private volatile boolean closed;

  // Guarded by this. The code is that of the running version, or of the one that is to restart.
  private @Nullable PrivateCopy code;
  private volatile @Nullable V running;
  private boolean hasWorked;
  private int number;
  private int lastNumber;
  private long startedAt;
  private @Nullable Long restartAt;
  private Duration delay = FIRST_DELAY;

  Supervisor(Path source, Starter<V> starter, Consumer<DeploymentEvent> listener) {
    this.source = source;
    this.watched = new WatchedCode(source);
    this.starter = starter;
    this.listener = listener;
  }

  /** Starts the thread that restarts versions, and that deploys changes if it is to watch. */
  void supervise(boolean watch) {
    Thread started =
        Thread.ofPlatform().name("belljar-deployment").daemon().unstarted(() -> run(watch));
    thread = started;
    started.start();
  }

  private void run(boolean watch) {
    try {
      while (!closed) {
        step(watch);
        Thread.sleep(watched.interval());
      }
    } catch (InterruptedException _) {
      // Only close interrupts.
    }
  }

  private synchronized void step(boolean watch) throws InterruptedException {
    if (closed) return;
    try {
      checkHealth();
      PrivateCopy changed = watch && !closed ? watched.poll() : null;
      if (changed != null) deploy(changed);
      else if (code != null && restartAt != null && System.nanoTime() - restartAt >= 0)
        restart(code);
    } catch (IOException e) {
      var _ = unreadable(e);
    } catch (DeploymentException _) {
      // The listener has heard of it.
    }
  }

  /** The running version, if any. It does not wait for a start that is under way. */
  @Nullable V current() {
    return running;
  }

  /** Deploys the code as it is now, changed or not, and returns the version's number. */
  synchronized int deployNow() throws InterruptedException {
    if (closed) throw new IllegalStateException("The deployment is closed");
    checkHealth();
    try {
      deploy(watched.copy());
      return number;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private void deploy(PrivateCopy changed) throws InterruptedException {
    int candidate = ++lastNumber;
    try {
      V started = starter.start(changed, running);
      adopt(changed, candidate);
      announce(started);
    } catch (RuntimeException e) {
      // With nothing better to run it is tried again, since the fault may lie outside the code.
      if (!hasWorked) adopt(changed, candidate);
      throw failed(candidate, e, hasWorked ? Optional.empty() : Optional.of(backOff()));
    } finally {
      if (number != candidate) changed.close();
    }
  }

  private void adopt(PrivateCopy changed, int candidate) {
    retire(false);
    code = changed;
    number = candidate;
    delay = FIRST_DELAY;
  }

  private void restart(PrivateCopy same) throws InterruptedException {
    try {
      announce(starter.start(same, null));
    } catch (RuntimeException e) {
      throw failed(number, e, Optional.of(backOff()));
    }
  }

  private void announce(V started) {
    running = started;
    hasWorked = true;
    startedAt = System.nanoTime();
    restartAt = null;
    report(new Deployed(source, number));
  }

  private void checkHealth() {
    V version = running;
    if (version == null) return;
    Result result = version.isolate().result().orElse(null);
    if (result == null) {
      version.maintain();
      return;
    }
    running = null;
    version.isolate().close();
    if (System.nanoTime() - startedAt > RECOVERY.toNanos()) delay = FIRST_DELAY;
    Optional<Duration> restart =
        version.isFinishedBy(result) ? Optional.empty() : Optional.of(backOff());
    report(new Ended(source, number, result.outcome(), restart));
  }

  /** Schedules a restart, and returns how soon it comes. */
  private Duration backOff() {
    Duration wait = delay;
    restartAt = System.nanoTime() + wait.toNanos();
    delay = Collections.min(List.of(wait.multipliedBy(2), LONGEST_DELAY));
    return wait;
  }

  /** Lets go of the running version and its code. */
  private void retire(boolean last) {
    V version = running;
    PrivateCopy its = code;
    int itsNumber = number;
    running = null;
    code = null;
    if (its == null) return;
    if (version == null) {
      its.close();
      return;
    }
    Thread retirement =
        Thread.ofPlatform()
            .name("belljar-retirement")
            .daemon()
            .start(() -> report(new Retired(source, itsNumber, drainAndClose(version, its, last))));
    retirements.removeIf(each -> !each.isAlive());
    retirements.add(retirement);
  }

  private static boolean drainAndClose(Version version, PrivateCopy its, boolean last) {
    try (its;
        var _ = version.isolate()) {
      return version.drain(last);
    } catch (InterruptedException e) {
      return false;
    }
  }

  private DeploymentException unreadable(IOException cause) {
    String why =
        cause instanceof NoSuchFileException ? "there is no such file" : cause.getMessage();
    return failed(
        new DeploymentException("cannot read " + source + ": " + why, cause), Optional.empty());
  }

  private DeploymentException failed(
      int version, RuntimeException cause, Optional<Duration> retry) {
    String why = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return failed(
        new DeploymentException("version " + version + " did not start: " + why, cause), retry);
  }

  private DeploymentException failed(DeploymentException failure, Optional<Duration> retry) {
    if (!closed) report(new Failed(source, failure, retry));
    return failure;
  }

  /** A listener's fault must not leave a switch half done. */
  private void report(DeploymentEvent event) {
    try {
      listener.accept(event);
    } catch (RuntimeException e) {
      Thread current = Thread.currentThread();
      current.getUncaughtExceptionHandler().uncaughtException(current, e);
    }
  }

  /** Abandons a start that is under way, and begins to retire the running version. */
  void stop() {
    closed = true;
    Thread supervising = thread;
    if (supervising != null && !supervising.equals(Thread.currentThread())) supervising.interrupt();
    synchronized (this) {
      retire(true);
    }
  }

  /** Stops, and waits until every version is closed. An interrupt cuts the draining short. */
  @Override
  public void close() {
    stop();
    boolean interrupted = false;
    for (Thread retirement : retirements) {
      while (retirement.isAlive() && !retirement.equals(Thread.currentThread())) {
        try {
          if (interrupted) retirement.interrupt();
          retirement.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) Thread.currentThread().interrupt();
  }
}
