package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.registry.ClassCache;
import dev.belljar.vm.registry.Inflation;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * A guest's inflater, which replays the {@link Inflation} of a class that the engine has cached.
 * Inflating would be most of the cost of loading such a class.
 *
 * <p>The guest cannot tell: each step reads and writes what zlib would, and zlib catches up before
 * a step that the record does not have.
 */
final class ReplayingInflater implements AutoCloseable {
  /** A step's result if zlib must take it. */
  static final long DECLINED = 0;

  /** A class loader of the JDK's asks for this much more than it has already. */
  private static final int FIRST_STEP = 1024;

  private static final int MAX_STEPS = 8;
  private static final byte[] EMPTY_STREAM = {3, 0};
  private static final byte[] MAGIC = {(byte) 0xca, (byte) 0xfe, (byte) 0xba, (byte) 0xbe};

  private final Inflater zlib;
  private final boolean isRaw;
  private @Nullable Inflation replayed;
  private int steps;

  ReplayingInflater(boolean isRaw) {
    this.isRaw = isRaw;
    zlib = new Inflater(isRaw);
  }

  /** The real inflater, in the state that the guest has seen. */
  synchronized Inflater zlib() {
    if (replayed != null) {
      zlib.setInput(replayed.deflated());
      for (int step = 0; step < steps; step++) inflate(zlib, new byte[sizeOf(step)], 0, step);
      replayed = null;
    }
    return zlib;
  }

  /** Whether the next step could be the first of a class in a jar, with all of its input. */
  synchronized boolean mayStartClass(GuestThread thread, GuestBytes input) {
    return isRaw
        && replayed == null
        && !thread.engine().options().singleIsolate()
        && input.length() <= Transfers.CHUNK
        && zlib.getBytesRead() == 0;
  }

  /** Returns the step's result as the JDK unpacks it, or {@link #DECLINED}. */
  synchronized long tryStep(GuestThread thread, GuestBytes input, GuestBytes output) {
    if (mayStartClass(thread, input)) {
      replayed = thread.engine().classCache().findInflation(input.copy(0, input.length()));
      steps = 0;
    }
    Inflation known = replayed;
    if (known == null) return DECLINED;
    int read = steps == 0 ? 0 : known.readAfter()[steps - 1];
    int written = sizeOf(steps) - FIRST_STEP;
    int size = Math.min(output.length(), known.inflated().length - written);
    boolean isLast = written + size == known.inflated().length;
    if (!(isLast || size == sizeOf(steps)) || !isRestOf(known.deflated(), read, input))
      return DECLINED;

    output.set(0, Arrays.copyOfRange(known.inflated(), written, written + size), size);
    if (!isLast) return Codecs.counts(thread, known.readAfter()[steps++] - read, size);
    // The guest may go on to use its inflater, which must then have ended too.
    replayed = null;
    zlib.setInput(EMPTY_STREAM);
    inflate(zlib, new byte[FIRST_STEP], 0, 0);
    return Codecs.counts(thread, input.length(), size) | Codecs.FINISHED;
  }

  private static boolean isRestOf(byte[] stream, int from, GuestBytes input) {
    int length = input.length();
    return length == stream.length - from
        && Arrays.equals(stream, from, stream.length, input.copy(0, length), 0, length);
  }

  /**
   * Follows a first step that zlib took, and records the stream if it is that of a cached class.
   * The guest may have used a dictionary or changed the bytes, so they are inflated once more.
   */
  static void record(ClassCache cache, GuestBytes input, GuestBytes output) {
    if (output.length() < MAGIC.length || !Arrays.equals(output.copy(0, MAGIC.length), MAGIC))
      return;
    byte[] deflated = input.copy(0, input.length());
    byte[] inflated = {};
    int[] readAfter = new int[MAX_STEPS];
    try (Inflater own = new Inflater(/* nowrap= */ true)) {
      own.setInput(deflated);
      for (int step = 0; step < MAX_STEPS && own.getBytesWritten() == inflated.length; step++) {
        int written = inflated.length;
        inflated = Arrays.copyOf(inflated, written + sizeOf(step));
        inflate(own, inflated, written, step);
        readAfter[step] = (int) own.getBytesRead();
      }
      if (own.finished() && own.getRemaining() == 0)
        cache.noteInflation(
            deflated, Arrays.copyOf(inflated, (int) own.getBytesWritten()), readAfter);
    }
  }

  private static int sizeOf(int step) {
    return FIRST_STEP << step;
  }

  private static void inflate(Inflater inflater, byte[] into, int offset, int step) {
    try {
      inflater.inflate(into, offset, sizeOf(step));
    } catch (DataFormatException broken) {
      // Such a stream never finishes, and so is not recorded.
    }
  }

  @Override
  public void close() {
    zlib.end();
  }
}
