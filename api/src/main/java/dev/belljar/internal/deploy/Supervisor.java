package dev.belljar.internal.deploy;

import dev.belljar.internal.files.PrivateCopy;
import dev.belljar.internal.files.Stamps;
import dev.belljar.internal.files.Watcher;
import dev.belljar.vm.outcome.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the newest working version of one jar or folder running. It starts each beside the last,
 * retires that in the background, and restarts a version that has ended.
 */
public final class Supervisor<V extends Version<V>> implements AutoCloseable {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(20);
  private static final Duration FIRST_DELAY = Duration.ofMillis(100);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);

  /** A version that has run for this long has recovered, and its next delay is short again. */
  private static final Duration RECOVERY = Duration.ofSeconds(10);

  /** Hears what happens to the versions, on any thread. It must not throw. */
  public interface Listener {
    void deployed(int version);

    void failed(NotDeployed failure, Optional<Duration> retry);

    void retired(int version, boolean drained);

    void ended(int version, Ending ending, Optional<Duration> restart);
  }

  private final Path source;
  private final Function<PrivateCopy, V> launcher;
  private final Listener listener;
  private final Watcher<PrivateCopy> watcher;
  private final Set<Thread> retirements = ConcurrentHashMap.newKeySet();

  /** The newest code that the watcher has found, until it is deployed. */
  private final BlockingQueue<PrivateCopy> waiting = new LinkedBlockingQueue<>();

  /**
   * The watcher's thread calls no listener, which might ask for a deployment and so wait for it.
   */
  private final AtomicReference<@Nullable IOException> unreported = new AtomicReference<>();

  private final AtomicInteger waitingCallers = new AtomicInteger();
  private volatile @Nullable Attempt attempt;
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

  /**
   * @param launcher makes a version's isolate, and does not wait for the guest's own code
   */
  public Supervisor(Path source, Function<PrivateCopy, V> launcher, Listener listener) {
    this.source = source;
    this.launcher = launcher;
    this.listener = listener;
    watcher = new Watcher<>(new Source());
  }

  private final class Source implements Watcher.Subject<PrivateCopy> {
    @Override
    public Stamps look() {
      return Stamps.ofTree(source);
    }

    /** A jar shows by its checksums that it is complete. */
    @Override
    public Duration quiet() {
      return Files.isDirectory(source) ? Watcher.QUIET : Duration.ZERO;
    }

    @Override
    public PrivateCopy read() throws IOException {
      return PrivateCopy.of(source);
    }

    @Override
    public void discard(PrivateCopy copy) {
      copy.close();
    }

    @Override
    public void changed(PrivateCopy copy) {
      dropWaiting();
      waiting.add(copy);
      if (closed) dropWaiting();
      supersedeAttempt();
      LockSupport.unpark(thread);
    }

    @Override
    public void incomplete(IOException problem) {
      if (!(problem instanceof NoSuchFileException)) unreported.set(problem);
    }
  }

  /** Starts the thread that restarts versions, and that deploys changes if it is to watch. */
  public void supervise(boolean watch) {
    Thread started = Thread.ofPlatform().name("belljar-deployment").daemon().unstarted(this::run);
    thread = started;
    started.start();
    if (watch) watcher.start();
  }

  private void run() {
    try {
      while (!closed) {
        step();
        if (waiting.isEmpty()) LockSupport.parkNanos(CHECK_INTERVAL.toNanos());
      }
    } catch (InterruptedException _) {
      // Only stop interrupts.
    }
  }

  private synchronized void step() throws InterruptedException {
    if (closed) return;
    checkHealth();
    IOException problem = unreported.getAndSet(null);
    if (problem != null) report(unreadable(problem), Optional.empty());
    try {
      PrivateCopy changed = closed ? null : waiting.poll();
      if (changed != null) deploy(changed);
      else if (code != null && restartAt != null && System.nanoTime() - restartAt >= 0)
        restart(code);
    } catch (NotDeployed _) {
      // The listener has heard of it.
    }
  }

  /** The running version, if any. It does not wait for a start that is under way. */
  public @Nullable V current() {
    return running;
  }

  /** Deploys the code as it is now, changed or not, and returns the version's number. */
  public int deployNow() throws NotDeployed, InterruptedException {
    waitingCallers.incrementAndGet();
    supersedeAttempt();
    synchronized (this) {
      waitingCallers.decrementAndGet();
      if (closed) throw new IllegalStateException("The deployment is closed");
      checkHealth();
      try {
        deploy(copyNow());
        return number;
      } catch (IOException e) {
        throw report(unreadable(e), Optional.empty());
      }
    }
  }

  /** The watcher's lock keeps it from offering anything between the two steps. */
  private PrivateCopy copyNow() throws IOException, InterruptedException {
    synchronized (watcher) {
      PrivateCopy copy = watcher.readNow();
      dropWaiting();
      return copy;
    }
  }

  private void dropWaiting() {
    PrivateCopy outdated = waiting.poll();
    if (outdated != null) outdated.close();
  }

  private void supersedeAttempt() {
    Attempt underWay = attempt;
    if (underWay != null) underWay.supersede();
  }

  private void deploy(PrivateCopy changed) throws NotDeployed, InterruptedException {
    int candidate = ++lastNumber;
    try {
      V started = start(changed, candidate);
      adopt(changed, candidate);
      announce(started);
    } catch (NotDeployed failure) {
      // With nothing better to run it is tried again, since the fault may lie outside the code.
      if (!hasWorked) adopt(changed, candidate);
      throw report(failure, hasWorked ? Optional.empty() : Optional.of(backOff()));
    } finally {
      if (number != candidate) changed.close();
    }
  }

  private void restart(PrivateCopy same) throws NotDeployed, InterruptedException {
    try {
      announce(start(same, number));
    } catch (NotDeployed failure) {
      throw report(failure, Optional.of(backOff()));
    }
  }

  /** Starts a version and switches over to it, or throws and leaves all as it was. */
  private V start(PrivateCopy its, int itsNumber) throws NotDeployed, InterruptedException {
    String complaint = "version " + itsNumber + " did not start";
    try {
      V next = launcher.apply(its);
      if (switchTo(next)) return next;
      throw new NotDeployed(complaint + ": " + Attempt.SUPERSEDED, null);
    } catch (RuntimeException e) {
      throw new NotDeployed(complaint, e);
    }
  }

  /** Returns false if newer code came while the version was getting ready. */
  private boolean switchTo(V next) throws InterruptedException {
    V previous = running;
    Attempt underWay = new Attempt(next.isolate());
    attempt = underWay;
    if (!waiting.isEmpty() || waitingCallers.get() > 0) underWay.supersede();
    boolean replaces = false;
    try {
      next.prepare(previous);
      replaces = underWay.finish();
    } catch (RuntimeException e) {
      if (underWay.finish()) throw e;
    } finally {
      attempt = null;
      next.conclude(previous, replaces);
      if (!replaces) next.isolate().close();
    }
    return replaces;
  }

  private void adopt(PrivateCopy changed, int candidate) {
    retire(false);
    code = changed;
    number = candidate;
    delay = FIRST_DELAY;
  }

  private void announce(V started) {
    running = started;
    hasWorked = true;
    startedAt = System.nanoTime();
    restartAt = null;
    listener.deployed(number);
  }

  private void checkHealth() {
    V version = running;
    if (version == null) return;
    Ending ending = version.isolate().ending();
    if (ending == null) {
      version.maintain();
      return;
    }
    running = null;
    version.isolate().close();
    if (System.nanoTime() - startedAt > RECOVERY.toNanos()) delay = FIRST_DELAY;
    listener.ended(
        number, ending, version.isFinishedBy(ending) ? Optional.empty() : Optional.of(backOff()));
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
            .start(() -> listener.retired(itsNumber, drainAndClose(version, its, last)));
    retirements.removeIf(each -> !each.isAlive());
    retirements.add(retirement);
  }

  private static boolean drainAndClose(Version<?> version, PrivateCopy its, boolean last) {
    try (its;
        var _ = version.isolate()) {
      return version.drain(last);
    } catch (InterruptedException e) {
      return false;
    }
  }

  private NotDeployed unreadable(IOException cause) {
    return new NotDeployed("cannot read " + source, cause);
  }

  private NotDeployed report(NotDeployed failure, Optional<Duration> retry) {
    if (!closed) listener.failed(failure, retry);
    return failure;
  }

  /** Abandons a start that is under way, and begins to retire the running version. */
  public void stop() {
    closed = true;
    watcher.close();
    Thread supervising = thread;
    if (supervising != null && !supervising.equals(Thread.currentThread())) supervising.interrupt();
    supersedeAttempt();
    synchronized (this) {
      dropWaiting();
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
