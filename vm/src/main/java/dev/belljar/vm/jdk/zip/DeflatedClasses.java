package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.registry.ClassCache;
import dev.belljar.vm.runtime.GuestThread;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Spares an isolate the inflating of classes that its engine has cached, which would be a quarter
 * of the cost of loading them. The JDK reads a jar's entry in one step of a fresh raw inflater.
 */
final class DeflatedClasses {
  private static final byte[] EMPTY_STREAM = {3, 0};
  private static final int FIRST_BYTE_OF_MAGIC = (byte) 0xca;

  private DeflatedClasses() {}

  /** Whether a step could be the whole of a class in a jar. */
  static boolean mayBeOne(
      GuestThread thread, long token, Inflater inflater, GuestBytes input, GuestBytes output) {
    return !thread.engine().options().singleIsolate()
        && Codecs.isRaw(token)
        && inflater.getBytesRead() == 0
        && input.length() <= Math.min(output.length(), Transfers.CHUNK);
  }

  /** Takes the step, and returns the bytes written. Returns zero if the class is not known. */
  static int tryInflate(
      GuestThread thread, Inflater inflater, GuestBytes input, GuestBytes output) {
    byte[] known = thread.engine().classCache().findInflated(input.copy(0, input.length()));
    if (known == null || known.length > output.length()) return 0;
    // The guest may go on to use its inflater, which must then have ended too.
    if (!inflatesWhole(inflater, EMPTY_STREAM, new byte[0])) return 0;
    output.set(0, known, known.length);
    return known.length;
  }

  /** Follows a step that has ended its stream. */
  static void note(GuestThread thread, GuestBytes input, GuestBytes output, int written) {
    if (written < input.length()
        || written > 4 * Transfers.CHUNK
        || output.copy(0, 1)[0] != FIRST_BYTE_OF_MAGIC) return;
    ClassCache cache = thread.engine().classCache();
    byte[] inflated = output.copy(0, written);
    if (cache.findParsed(inflated) == null) return;
    // The guest may have used a dictionary or changed the bytes, and others will rely on the pair.
    byte[] deflated = input.copy(0, input.length());
    try (Inflater own = new Inflater(/* nowrap= */ true)) {
      if (inflatesWhole(own, deflated, inflated)) cache.noteInflated(deflated, inflated);
    }
  }

  private static boolean inflatesWhole(Inflater inflater, byte[] deflated, byte[] inflated) {
    inflater.setInput(deflated);
    try {
      return inflater.inflate(inflated) == inflated.length
          && inflater.finished()
          && inflater.getRemaining() == 0;
    } catch (DataFormatException e) {
      return false;
    }
  }
}
