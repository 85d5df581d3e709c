package dev.belljar.vm.memory;

import static dev.belljar.vm.memory.Layout.PRELUDE_SIZE;

import dev.belljar.vm.posix.PosixException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Address space for one isolate. The system zeroes it and commits only the pages that are touched,
 * whereas {@code malloc} may hand back old host data.
 */
public final class Block implements AutoCloseable {
  /** Makes blocks with some initial content. */
  public interface Source {
    Block map(long size) throws PosixException;
  }

  /**
   * How far a load can reach from the base: 32 GiB by a reference, as much again by the index of a
   * {@code long[]}, and then a field's offset.
   */
  private static final long REACH = (64L << 30) + Layout.MAX_FIELD_OFFSET;

  /** Read guards may take three quarters of a 47-bit address space. */
  private static final Semaphore GUARDS = new Semaphore(1536);

  private final Memory memory;
  private final long length;
  private final Consumer<Memory> onClose;

  /**
   * @param wantsGuard whether to try for a {@linkplain Memory#hasReadGuard read guard}
   */
  Block(long size, boolean wantsGuard, Consumer<Memory> onClose) throws PosixException {
    long reachable = size + Layout.MAX_FIELD_OFFSET + Memory.CARD_SIZE;
    long writable =
        PRELUDE_SIZE + Memory.tablesOffset(size) + Pages.roundUp(Memory.tablesSize(size));
    long guarded = wantsGuard ? tryReserveGuarded(writable) : 0;
    long base = PRELUDE_SIZE + (guarded != 0 ? guarded : Pages.reserve(writable, writable));
    this.length = guarded != 0 ? PRELUDE_SIZE + REACH : writable;
    this.memory = new Memory(base, size, base + reachable, guarded != 0, new SnapshotLog());
    this.onClose = onClose;
  }

  /** Returns zero if the process is short of address space. */
  private static long tryReserveGuarded(long writable) {
    if (!GUARDS.tryAcquire()) return 0;
    try {
      return Pages.reserve(writable, PRELUDE_SIZE + REACH);
    } catch (PosixException refused) {
      GUARDS.release();
      return 0;
    }
  }

  /**
   * @param size a power of two
   */
  public static Block zeroed(long size) throws PosixException {
    return new Block(size, /* wantsGuard= */ true, _ -> {});
  }

  public Memory memory() {
    return memory;
  }

  /** Every thread must have left the block: one late store would crash the host. */
  @Override
  public void close() {
    onClose.accept(memory);
    Pages.unmap(memory.base() - PRELUDE_SIZE, length);
    if (memory.hasReadGuard()) GUARDS.release();
  }
}
