package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayList;
import java.util.List;

/** The buffers of a scattering read or a gathering write: an array of C's {@code iovec}. */
final class IoVectors {
  private final GuestThread thread;
  private final List<GuestBytes> parts = new ArrayList<>();
  private int total;

  IoVectors(GuestThread thread, long address, int count) {
    this.thread = thread;
    for (int i = 0; i < count; i++) {
      long vector = address + 2L * Long.BYTES * i;
      int length =
          Math.clamp(thread.memory.getLong(vector + Long.BYTES), 0, Integer.MAX_VALUE - total);
      if (length > 0) parts.add(GuestBytes.at(thread, thread.memory.getLong(vector), length));
      total += length;
    }
  }

  long readFrom(Descriptor source) throws PosixException {
    if (source instanceof SystemDescriptor system && fitOneCall(system)) {
      try (var _ = thread.blocking()) {
        return system.read(translated());
      }
    }
    long done = 0;
    for (GuestBytes part : parts) {
      int count = Transfers.read(thread, source, part, Descriptor.CURRENT);
      done += count;
      if (count < part.length() || source.mayBlock()) break;
      thread.poll();
    }
    return done;
  }

  long writeTo(Descriptor target) throws PosixException {
    if (target instanceof SystemDescriptor system && fitOneCall(system)) {
      try (var _ = thread.blocking()) {
        return system.write(translated());
      }
    }
    long done = 0;
    for (GuestBytes part : parts) {
      int count = Transfers.write(thread, target, part, Descriptor.CURRENT);
      done += count;
      if (count < part.length()) break;
      thread.poll();
    }
    return done;
  }

  /** One call keeps a datagram whole, and an appended record apart from those of other writers. */
  private boolean fitOneCall(SystemDescriptor descriptor) {
    for (GuestBytes part : parts) if (!part.areFixed(thread)) return false;
    return total <= Transfers.LONGEST_CALL || !descriptor.isRegularFile();
  }

  private long[] translated() {
    long[] vectors = new long[2 * parts.size()];
    for (int i = 0; i < parts.size(); i++) {
      vectors[2 * i] = parts.get(i).pointer(0, parts.get(i).length());
      vectors[2 * i + 1] = parts.get(i).length();
    }
    return vectors;
  }
}
