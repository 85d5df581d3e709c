package dev.belljar.vm.host.file;

import dev.belljar.vm.host.grant.Budget;
import dev.belljar.vm.host.grant.Tally;
import dev.belljar.vm.posix.Errno;

/** What one guest's files are charged to. */
public record FileLimits(Budget written, Tally locks, Tally watchers, long maxWatches) {
  /** What a new name or attribute costs against the limit on bytes written: about one block. */
  static final int ENTRY_COST = 4096;

  /** The system has few watchers for each user, 128 as a rule, and each may queue 5 MiB. */
  private static final int FILES_PER_WATCHER = 32;

  private static final int LOCKS_AND_WATCHES_PER_FILE = 16;

  public FileLimits(Budget written, int maxOpenFiles) {
    this(
        written,
        new Tally("file locks", (long) maxOpenFiles * LOCKS_AND_WATCHES_PER_FILE, Errno.ENOLCK),
        new Tally("watch services", Math.ceilDiv(maxOpenFiles, FILES_PER_WATCHER), Errno.EMFILE),
        (long) maxOpenFiles * LOCKS_AND_WATCHES_PER_FILE);
  }
}
