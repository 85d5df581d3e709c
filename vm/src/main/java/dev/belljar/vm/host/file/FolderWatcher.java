package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** An {@code inotify} instance, from which the guest reads the events itself. */
public final class FolderWatcher extends SystemDescriptor {
  private static final int ALL_EVENTS = 0xfff;

  private final FileLimits limits;

  /** No fewer than there are watches. The kernel drops that of a deleted folder by itself. */
  private long added;

  FolderWatcher(BlockingCalls calls, FileLimits limits) throws PosixException {
    super((int) Libc.INOTIFY_INIT1.call(CLOSE_ON_EXEC), calls);
    this.limits = limits;
  }

  /** Returns the number of the watch, which is the same if the folder is watched already. */
  synchronized int add(SystemDescriptor folder, int mask) throws PosixException {
    if (added >= limits.maxWatches() && (added = countWatches()) >= limits.maxWatches())
      throw new PosixException(Errno.ENOSPC);
    added++;
    return (int)
        Libc.INOTIFY_ADD_WATCH.call(fd(), CString.ofDescriptor(folder.fd()), mask & ALL_EVENTS);
  }

  public void remove(int watch) throws PosixException {
    Libc.INOTIFY_RM_WATCH.call(fd(), watch);
  }

  private long countWatches() throws PosixException {
    try (Stream<String> lines = Files.lines(Path.of("/proc/self/fdinfo/" + fd()))) {
      return lines.filter(line -> line.startsWith("inotify")).count();
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  @Override
  protected void dispose() throws PosixException {
    limits.watchers().giveBack(1);
    super.dispose();
  }
}
