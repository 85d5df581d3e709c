package dev.belljar;

import dev.belljar.internal.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A jar or a folder of classes that may change at any time. It is polled, because notifications
 * miss a link that is pointed elsewhere, and changes on network file systems.
 */
final class WatchedCode {
  /** File systems keep time more coarsely than the clock does. */
  private static final Duration TIME_GRAIN = Duration.ofMillis(12);

  private static final Duration JAR_INTERVAL = Duration.ofMillis(20);

  /** Nothing tells that a folder is complete, but that it has stayed the same for this long. */
  private static final Duration FOLDER_INTERVAL = Duration.ofMillis(300);

  /** How long a jar may stay unreadable and unchanged before that is worth a report. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Path source;
  private volatile boolean folder;

  /** The state at the last poll, and the last that a copy was tried of. Empty means absent. */
  private Map<Path, Stamp> seen = Map.of();

  private Map<Path, Stamp> tried = Map.of();
  private @Nullable IOException unreported;
  private long triedAt;

  WatchedCode(Path source) {
    this.source = source;
  }

  Duration interval() {
    return folder ? FOLDER_INTERVAL : JAR_INTERVAL;
  }

  /**
   * Returns a copy if the code has changed and is complete.
   *
   * @throws IOException once, if nobody seems to be completing it
   */
  @Nullable PrivateCopy poll() throws IOException, InterruptedException {
    Map<Path, Stamp> before = seen;
    seen = stamps();
    if (seen.equals(tried)) {
      IOException problem = unreported;
      if (problem == null || System.nanoTime() - triedAt < PATIENCE.toNanos()) return null;
      unreported = null;
      throw problem;
    }
    if (seen.isEmpty() || (folder && !seen.equals(before))) return null;
    try {
      return copy();
    } catch (IOException incomplete) {
      unreported = incomplete;
      triedAt = System.nanoTime();
      return null;
    }
  }

  /** Copies the code as it is now. */
  PrivateCopy copy() throws IOException, InterruptedException {
    unreported = null;
    tried = stamps();
    // Within the grain, a second change could leave the same stamps as the first.
    Instant now = Instant.now();
    if (tried.values().stream().anyMatch(stamp -> isRecent(stamp, now))) Thread.sleep(TIME_GRAIN);
    PrivateCopy copy = PrivateCopy.of(source);
    if (stamps().equals(tried)) return copy;
    copy.close();
    throw new IOException("it changed while it was read");
  }

  private static boolean isRecent(Stamp stamp, Instant now) {
    return Duration.between(stamp.modified().toInstant(), now).abs().compareTo(TIME_GRAIN) < 0;
  }

  private Map<Path, Stamp> stamps() {
    folder = Files.isDirectory(source);
    return Stamp.allOf(source);
  }
}
