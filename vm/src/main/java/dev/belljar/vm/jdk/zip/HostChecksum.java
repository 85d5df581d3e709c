package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import java.util.function.Supplier;
import java.util.zip.Checksum;

/**
 * Lends a guest's state to the host's checksum of the same class, for which processors have
 * instructions.
 *
 * @param stateOffset of the {@code int} field that holds the state
 */
record HostChecksum(Supplier<Checksum> factory, long stateOffset) {
  /** A copy of this size stays in the processor's first cache. */
  private static final int CHUNK = 16 << 10;

  static HostChecksum of(Supplier<Checksum> factory, String stateField) {
    return new HostChecksum(
        factory, Raw.UNSAFE.objectFieldOffset(factory.get().getClass(), stateField));
  }

  int update(int state, int value) {
    Checksum sum = resume(state);
    sum.update(value);
    return Raw.UNSAFE.getInt(sum, stateOffset);
  }

  /**
   * The bytes are copied, since the host's code would not survive a mapped file that has shrunk.
   */
  int update(GuestThread thread, int state, GuestBytes data) {
    Prices.spendOnElements(thread, data.length());
    Checksum sum = resume(state);
    byte[] chunk = thread.stagingBuffer(Math.min(data.length(), CHUNK));
    for (int done = 0; done < data.length(); thread.poll()) {
      int count = Math.min(data.length() - done, chunk.length);
      data.copyTo(chunk, done, count);
      sum.update(chunk, 0, count);
      done += count;
    }
    return Raw.UNSAFE.getInt(sum, stateOffset);
  }

  private Checksum resume(int state) {
    Checksum sum = factory.get();
    Raw.UNSAFE.putInt(sum, stateOffset, state);
    return sum;
  }
}
