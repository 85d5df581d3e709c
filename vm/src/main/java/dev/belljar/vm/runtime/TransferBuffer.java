package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Raw;
import java.nio.ByteBuffer;

/**
 * The host buffer through which one guest thread's reads and writes pass. A large one is direct, or
 * the host's channels would copy it into one of their own.
 */
public final class TransferBuffer {
  private static final int LARGEST_IN_HEAP = 1 << 10;

  private ByteBuffer buffer = ByteBuffer.allocate(0);

  TransferBuffer() {}

  /** It is the caller's until the thread's next transfer, and holds what earlier ones left. */
  public ByteBuffer take(int size) {
    if (buffer.capacity() < size) {
      int capacity = Integer.highestOneBit(2 * size - 1);
      ByteBuffer larger =
          capacity <= LARGEST_IN_HEAP
              ? ByteBuffer.allocate(capacity)
              : ByteBuffer.allocateDirect(capacity);
      release();
      buffer = larger;
    }
    return buffer.clear().limit(size);
  }

  void release() {
    if (buffer.isDirect()) Raw.UNSAFE.invokeCleaner(buffer);
  }
}
