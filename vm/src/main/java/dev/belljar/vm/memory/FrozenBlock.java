package dev.belljar.vm.memory;

import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frozen block as a file in memory. Each isolate maps it privately, so all share the pages that
 * they only read, and none can leave anything for the next.
 *
 * <p>Its memory goes back to the system when its last user leaves. The users are its maker, the
 * blocks that were mapped from it, and the frozen blocks that were derived from it.
 */
public final class FrozenBlock implements Block.Source, AutoCloseable {
  private static final int CLOSE_ON_EXEC = 1;
  private static final int MAX_WRITE = 1 << 20;

  private final @Nullable FrozenBlock parent;
  private final int fd;

  /** The start and the length of each run of pages that holds an extent. */
  private final long[] runs;

  private final Block pristine;
  private final WrittenPages written;
  private int users = 1;
  private boolean closed;

  /**
   * @param end no extent lies past this address
   * @param parent that of the snapshot which the frozen isolate came from
   */
  public FrozenBlock(List<Extent> extents, long end, @Nullable FrozenBlock parent)
      throws PosixException {
    this.parent = parent;
    runs = new long[2 * extents.size()];
    fd = (int) Libc.MEMFD_CREATE.call(new CString("belljar-snapshot"), CLOSE_ON_EXEC);
    try {
      Libc.FTRUNCATE.call(fd, Pages.roundUp(end));
      for (int i = 0; i < extents.size(); i++) {
        Extent extent = extents.get(i);
        write(extent);
        runs[2 * i] = Pages.roundDown(extent.address());
        runs[2 * i + 1] = Pages.roundUp(extent.address() + extent.length()) - runs[2 * i];
      }
      pristine = overlay(new Block(Long.highestOneBit(end) * 2, /* wantsGuard= */ false, _ -> {}));
    } catch (PosixException e) {
      Libc.CLOSE.callQuietly(fd);
      throw e;
    }
    written = new WrittenPages(runs);
    if (parent != null) parent.enter();
  }

  private void write(Extent extent) throws PosixException {
    for (int done = 0; done < extent.length(); ) {
      int from = extent.offset() + done;
      int count = Math.min(extent.length() - done, MAX_WRITE);
      byte[] bytes = Arrays.copyOfRange(extent.array(), from, from + count);
      done += (int) Libc.PWRITE.call(fd, bytes, count, extent.address() + done);
    }
  }

  /** A view that nobody writes to. Only a user may read it. */
  public Memory pristine() {
    return pristine.memory();
  }

  @Override
  public Block map(long size) throws PosixException {
    synchronized (this) {
      if (closed) throw new IllegalStateException("The snapshot is closed");
      enter();
    }
    Block block;
    try {
      block = new Block(size, /* wantsGuard= */ true, this::takeBack);
    } catch (PosixException e) {
      leave();
      throw e;
    }
    written.copyInto(overlay(block).memory());
    return block;
  }

  private void takeBack(Memory closing) {
    written.learnFrom(closing, pristine());
    leave();
  }

  private Block overlay(Block block) throws PosixException {
    try {
      for (int i = 0; i < runs.length; i += 2)
        Pages.overlay(block.memory().base() + runs[i], runs[i + 1], fd, runs[i]);
      return block;
    } catch (PosixException e) {
      block.close();
      throw e;
    }
  }

  private synchronized void enter() {
    if (users == 0) throw new IllegalStateException("The snapshot is closed");
    users++;
  }

  private synchronized void leave() {
    if (--users > 0) return;
    pristine.close();
    Libc.CLOSE.callQuietly(fd);
    if (parent != null) parent.leave();
  }

  /** Blocks that have been mapped go on working. */
  @Override
  public synchronized void close() {
    if (closed) return;
    closed = true;
    leave();
  }
}
