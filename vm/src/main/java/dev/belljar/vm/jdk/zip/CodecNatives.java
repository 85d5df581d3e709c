package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** What inflaters and deflaters have in common. The JDK gives them no common type. */
@NativesOf({"java/util/zip/Inflater", "java/util/zip/Deflater"})
final class CodecNatives {
  private CodecNatives() {}

  @Native(descriptor = "(J[BII)V")
  static void setDictionary(GuestThread thread, long token, Handle array, int offset, int length) {
    useDictionary(thread, token, GuestBytes.of(thread, array, offset, length));
  }

  @Native
  static void setDictionaryBuffer(GuestThread thread, long token, long address, int length) {
    useDictionary(thread, token, GuestBytes.at(thread, address, length));
  }

  /** zlib keeps only the last 32 KiB of a dictionary, but checks the sum of all of it. */
  private static void useDictionary(GuestThread thread, long token, GuestBytes bytes) {
    thread.isolate().collector().metaspace().checkCopy(thread, bytes.length());
    byte[] dictionary = bytes.copy(0, bytes.length());
    try {
      if (Codecs.deflates(token)) Codecs.deflater(thread, token).setDictionary(dictionary);
      else Codecs.inflater(thread, token).zlib().setDictionary(dictionary);
    } catch (IllegalArgumentException e) {
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, e.getMessage());
    }
  }

  @Native(descriptor = "(J)I")
  static int getAdler(GuestThread thread, long token) {
    return Codecs.deflates(token)
        ? Codecs.deflater(thread, token).getAdler()
        : Codecs.inflater(thread, token).zlib().getAdler();
  }

  @Native(descriptor = "(J)V")
  static void reset(GuestThread thread, long token) {
    if (Codecs.deflates(token)) Codecs.deflater(thread, token).reset();
    else Codecs.inflater(thread, token).zlib().reset();
  }

  @Native(descriptor = "(J)V")
  static void end(GuestThread thread, long token) {
    Codecs.of(thread).end(thread, token);
  }
}
