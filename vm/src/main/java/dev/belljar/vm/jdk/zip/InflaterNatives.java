package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

@NativesOf("java/util/zip/Inflater")
final class InflaterNatives {
  private static final long NEEDS_DICTIONARY = 1L << 63;
  private static final int LEAST_SLICE = 512;

  private InflaterNatives() {}

  @Native
  static long init(GuestThread thread, boolean raw) {
    return Codecs.newInflater(thread, raw);
  }

  @Native
  static long inflateBytesBytes(
      GuestThread thread,
      Handle self,
      long token,
      Handle in,
      int inOffset,
      int inLength,
      Handle out,
      int outOffset,
      int outLength) {
    return step(
        thread,
        self,
        token,
        GuestBytes.of(thread, in, inOffset, inLength),
        GuestBytes.of(thread, out, outOffset, outLength));
  }

  @Native
  static long inflateBytesBuffer(
      GuestThread thread,
      Handle self,
      long token,
      Handle in,
      int inOffset,
      int inLength,
      long out,
      int outLength) {
    return step(
        thread,
        self,
        token,
        GuestBytes.of(thread, in, inOffset, inLength),
        GuestBytes.at(thread, out, outLength));
  }

  @Native
  static long inflateBufferBytes(
      GuestThread thread,
      Handle self,
      long token,
      long in,
      int inLength,
      Handle out,
      int outOffset,
      int outLength) {
    return step(
        thread,
        self,
        token,
        GuestBytes.at(thread, in, inLength),
        GuestBytes.of(thread, out, outOffset, outLength));
  }

  @Native
  static long inflateBufferBuffer(
      GuestThread thread, Handle self, long token, long in, int inLength, long out, int outLength) {
    return step(
        thread,
        self,
        token,
        GuestBytes.at(thread, in, inLength),
        GuestBytes.at(thread, out, outLength));
  }

  private static long step(
      GuestThread thread, Handle self, long token, GuestBytes input, GuestBytes output) {
    ReplayingInflater inflater = Codecs.inflater(thread, token);
    long result = inflater.tryStep(thread, input, output);
    if (result != ReplayingInflater.DECLINED) return result;
    boolean mayBeNewClass = inflater.mayStartClass(thread, input);
    result = inflate(thread, self, inflater.zlib(), input, output);
    if (mayBeNewClass) ReplayingInflater.record(thread.engine().classCache(), input, output);
    return result;
  }

  /** Input is copied in slices, or a large input read in small pieces would be copied each time. */
  private static long inflate(
      GuestThread thread, Handle self, Inflater inflater, GuestBytes input, GuestBytes output) {
    byte[] chunk = new byte[Math.min(output.length(), Transfers.CHUNK)];
    int read = 0;
    int written = 0;
    boolean progress;
    do {
      int slice = Math.min(input.length() - read, Math.max(chunk.length, LEAST_SLICE));
      inflater.setInput(input.copy(read, slice));
      long writtenBefore = inflater.getBytesWritten();
      DataFormatException failure = null;
      try {
        inflater.inflate(chunk, 0, Math.min(chunk.length, output.length() - written));
      } catch (DataFormatException e) {
        failure = e;
      }
      int consumed = slice - inflater.getRemaining();
      int produced = (int) (inflater.getBytesWritten() - writtenBefore);
      output.set(written, chunk, produced);
      read += consumed;
      written += produced;
      if (failure != null) {
        VmClass type = thread.jdkClass("java/util/zip/Inflater");
        self.put(type.field("inputConsumed"), read);
        self.put(type.field("outputConsumed"), written);
        throw thread.raise("java/util/zip/DataFormatException", failure.getMessage());
      }
      // zlib reads on past a full output, up to the next byte it would have to write.
      progress =
          (produced == chunk.length && written < output.length())
              || (consumed == slice && read < input.length());
      thread.poll();
    } while (progress && !inflater.finished() && !inflater.needsDictionary());
    return Codecs.counts(thread, read, written)
        | (inflater.finished() ? Codecs.FINISHED : 0)
        | (inflater.needsDictionary() ? NEEDS_DICTIONARY : 0);
  }
}
