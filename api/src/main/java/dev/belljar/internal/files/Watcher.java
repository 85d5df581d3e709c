package dev.belljar.internal.files;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows files that may change at any time, and reads them once the writing is over. It polls,
 * because notifications miss a link that is pointed elsewhere, and changes on network file systems.
 */
public final class Watcher<T> implements AutoCloseable {
  /** A pause of this length is the only sign that a tool has written its last file. */
  public static final Duration QUIET = Duration.ofMillis(300);

  private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(20);

  /** How long files may stay incomplete and unchanged before that is worth a report. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** What is watched, and what becomes of it. */
  public interface Subject<T> {
    Stamps look();

    /** For how long the files must stay the same before they are read. */
    Duration quiet();

    /**
     * @throws IOException if the files are incomplete
     */
    T read() throws IOException;

    /** Takes back what was read while the files changed. */
    default void discard(T content) {}

    void changed(T content);

    /** Called once, if nobody seems to be completing the files. */
    void incomplete(IOException problem);
  }

  private final Subject<T> subject;
  private final CountDownLatch closed = new CountDownLatch(1);
  private Stamps seen = new Stamps(Map.of());
  private long seenSince;
  private Stamps tried = seen;
  private @Nullable IOException unreported;

  public Watcher(Subject<T> subject) {
    this.subject = subject;
  }

  /** Takes the files as they are now for known, so that only later changes are offered. */
  public synchronized void skipPresent() {
    tried = subject.look();
  }

  public void start() {
    Thread.ofPlatform().name("belljar-watcher").daemon().start(this::run);
  }

  private void run() {
    try {
      for (long pause = 0; !closed.await(pause, TimeUnit.NANOSECONDS); ) pause = poll();
    } catch (InterruptedException e) {
      throw new IllegalStateException("Nothing interrupts this thread", e);
    }
  }

  /** Returns the nanoseconds until the next poll. A large tree gets at most a tenth of a core. */
  private synchronized long poll() throws InterruptedException {
    long start = System.nanoTime();
    Stamps now = subject.look();
    long cost = System.nanoTime() - start;
    if (!now.equals(seen)) seenSince = start;
    seen = now;

    long quiet = subject.quiet().toNanos();
    IOException problem = unreported;
    if (!seen.equals(tried)) {
      if (start - seenSince >= quiet) offer();
    } else if (problem != null && start - seenSince >= PATIENCE.toNanos()) {
      unreported = null;
      subject.incomplete(problem);
    }
    return Math.max(Math.max(SHORTEST_INTERVAL.toNanos(), quiet / 3), 9 * cost);
  }

  private void offer() throws InterruptedException {
    try {
      subject.changed(readNow());
    } catch (IOException incomplete) {
      unreported = incomplete;
    }
  }

  /** Reads the files as they are, changed or not. That state is not offered again. */
  public synchronized T readNow() throws IOException, InterruptedException {
    unreported = null;
    tried = subject.look();
    tried.settle();
    T content = subject.read();
    if (subject.look().equals(tried)) return content;
    subject.discard(content);
    throw new IOException("it changed while it was read");
  }

  /** Returns at once. A change that is being read may still be offered. */
  @Override
  public void close() {
    closed.countDown();
  }
}
