package dev.belljar.vm.memory;

import dev.belljar.vm.posix.PosixException;

/**
 * Address space for one isolate. The system zeroes it and commits only the pages that are touched,
 * whereas {@code malloc} may hand back old host data.
 */
public final class Block implements AutoCloseable {
  /** Makes blocks with some initial content. */
  public interface Source {
    Block map(long size) throws PosixException;
  }

  private final Memory memory;
  private final long length;
  private final Runnable afterClose;

  Block(long size, Runnable afterClose) throws PosixException {
    long reachable = size + Layout.MAX_FIELD_OFFSET + Memory.CARD_SIZE;
    this.length = Pages.roundUp(reachable + (reachable >>> Memory.CARD_SHIFT) + 1);
    long base = Pages.reserve(length);
    this.memory = new Memory(base, size, base + reachable);
    this.afterClose = afterClose;
  }

  /**
   * @param size a power of two
   */
  public static Block zeroed(long size) throws PosixException {
    return new Block(size, () -> {});
  }

  public Memory memory() {
    return memory;
  }

  /** Every thread must have left the block: one late store would crash the host. */
  @Override
  public void close() {
    Pages.unmap(memory.base(), length);
    afterClose.run();
  }
}
