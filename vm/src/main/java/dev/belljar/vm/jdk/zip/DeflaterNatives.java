package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;

/**
 * Settings travel as the JDK packs them: a flag in bit 0, the strategy above it, then the level.
 */
@NativesOf("java/util/zip/Deflater")
final class DeflaterNatives {
  /** zlib's flush mode for the end of the input. */
  private static final int FINISH = 4;

  private static final long SETTINGS_PENDING = 1L << 63;
  private static final int LEAST_SLICE = 8 << 10;

  /** zlib compresses all that it is offered with the old settings before it takes new ones. */
  private static final int CHANGE_SLICE = 1 << 20;

  private DeflaterNatives() {}

  @Native
  static long init(GuestThread thread, int level, int strategy, boolean raw) {
    if (level < Deflater.DEFAULT_COMPRESSION || level > Deflater.BEST_COMPRESSION) {
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, null);
    }
    return Codecs.newDeflater(thread, level, raw);
  }

  @Native
  static long deflateBytesBytes(
      GuestThread thread,
      Handle self,
      long token,
      Handle in,
      int inOffset,
      int inLength,
      Handle out,
      int outOffset,
      int outLength,
      int flush,
      int settings) {
    return step(
        thread,
        token,
        GuestBytes.of(thread, in, inOffset, inLength),
        GuestBytes.of(thread, out, outOffset, outLength),
        flush,
        settings);
  }

  @Native
  static long deflateBytesBuffer(
      GuestThread thread,
      Handle self,
      long token,
      Handle in,
      int inOffset,
      int inLength,
      long out,
      int outLength,
      int flush,
      int settings) {
    return step(
        thread,
        token,
        GuestBytes.of(thread, in, inOffset, inLength),
        GuestBytes.at(thread, out, outLength),
        flush,
        settings);
  }

  @Native
  static long deflateBufferBytes(
      GuestThread thread,
      Handle self,
      long token,
      long in,
      int inLength,
      Handle out,
      int outOffset,
      int outLength,
      int flush,
      int settings) {
    return step(
        thread,
        token,
        GuestBytes.at(thread, in, inLength),
        GuestBytes.of(thread, out, outOffset, outLength),
        flush,
        settings);
  }

  @Native
  static long deflateBufferBuffer(
      GuestThread thread,
      Handle self,
      long token,
      long in,
      int inLength,
      long out,
      int outLength,
      int flush,
      int settings) {
    return step(
        thread,
        token,
        GuestBytes.at(thread, in, inLength),
        GuestBytes.at(thread, out, outLength),
        flush,
        settings);
  }

  /** Input goes to zlib in slices, and a flush or finish only with the last of them. */
  private static long step(
      GuestThread thread,
      long token,
      GuestBytes input,
      GuestBytes output,
      int flush,
      int settings) {
    Deflater deflater = Codecs.deflater(thread, token);
    boolean changing = (settings & 1) != 0;
    if (changing) {
      deflater.setStrategy(settings >> 1 & 3);
      deflater.setLevel(settings >> 3);
    }
    byte[] chunk = new byte[Math.min(output.length(), Transfers.CHUNK)];
    int read = 0;
    int written = 0;
    boolean more;
    do {
      int slice =
          Math.min(
              input.length() - read, changing ? CHANGE_SLICE : Math.max(chunk.length, LEAST_SLICE));
      boolean last = read + slice == input.length();
      ByteBuffer offered = ByteBuffer.wrap(input.copy(read, slice));
      deflater.setInput(offered);
      if (last && flush == FINISH) {
        deflater.finish();
      }
      int room = Math.min(chunk.length, output.length() - written);
      int produced =
          deflater.deflate(chunk, 0, room, last && flush != FINISH ? flush : Deflater.NO_FLUSH);
      output.set(written, chunk, produced);
      read += offered.position();
      written += produced;
      more =
          written < output.length()
              && !deflater.finished()
              && (produced == room || (!last && offered.position() > 0));
      thread.poll();
    } while (more && !changing);
    return Codecs.counts(thread, read, written)
        | (changing && written == chunk.length ? SETTINGS_PENDING : 0)
        | (deflater.finished() ? Codecs.FINISHED : 0);
  }
}
