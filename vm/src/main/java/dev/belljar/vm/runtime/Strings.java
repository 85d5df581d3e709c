package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.InternTable;
import dev.belljar.vm.registry.WellKnown;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies text between the host's strings and the guest's. */
public final class Strings {
  private static final byte LATIN1 = 0;
  private static final byte UTF16 = 1;

  // Where the host's own strings have their bytes.
  private static final long HOST_VALUE = Raw.UNSAFE.objectFieldOffset(String.class, "value");
  private static final long HOST_CODER = Raw.UNSAFE.objectFieldOffset(String.class, "coder");

  private Strings() {}

  public static @Ref int create(GuestThread thread, String text) {
    byte[] latin1 = latin1Of(text);
    boolean wide = latin1 == null;
    WellKnown known = thread.known();
    int mark = thread.handleMark();
    Handle value =
        thread.handle(latin1 == null ? utf16(thread, text) : Allocation.bytes(thread, latin1));
    int string = Allocation.instance(thread, known.string);
    thread.putReference(Layout.address(string) + known.stringValue, value.ref());
    thread.memory.putByte(Layout.address(string) + known.stringCoder, wide ? UTF16 : LATIN1);
    thread.releaseHandles(mark);
    return string;
  }

  /** Null if a character needs two bytes. The result must not be changed. */
  private static byte @Nullable [] latin1Of(String text) {
    if (Raw.UNSAFE.getByte(Objects.requireNonNull(text), HOST_CODER) == LATIN1)
      return (byte[]) Raw.UNSAFE.getReference(text, HOST_VALUE);
    // The host may run without compact strings.
    for (int i = 0; i < text.length(); i++) if (text.charAt(i) > 0xff) return null;
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }

  // Char by char, because a charset would replace unpaired surrogates.
  private static @Ref int utf16(GuestThread thread, String text) {
    int value = Allocation.array(thread, thread.known().byteArray, 2 * text.length());
    for (int i = 0; i < text.length(); i++)
      thread.memory.putShort(Layout.element(value, i, 1), (short) text.charAt(i));
    return value;
  }

  /** The isolate's one string with this content, as a literal gives it. */
  public static @Ref int intern(GuestThread thread, String text) {
    int known = findInterned(thread, text);
    return known != 0 ? known : intern(thread, text, create(thread, text));
  }

  private static @Ref int findInterned(GuestThread thread, String text) {
    InternTable table = thread.isolate().registry().interned();
    return Barrier.keepAlive(thread, table.find(text, each -> hasContent(thread, each, text)));
  }

  /** Interns a string that has the given content, unless an equal one got there first. */
  public static @Ref int intern(GuestThread thread, String text, @Ref int string) {
    InternTable table = thread.isolate().registry().interned();
    return Barrier.keepAlive(
        thread, table.add(text, each -> hasContent(thread, each, text), string));
  }

  public static @Nullable String readNullable(GuestThread thread, @Ref int string) {
    return string == 0 ? null : read(thread, string);
  }

  public static String read(GuestThread thread, @Ref int string) {
    thread
        .isolate()
        .collector()
        .metaspace()
        .checkCopy(thread, thread.memory.arrayLength(valueOf(thread, string)));
    return readStart(thread, string, Integer.MAX_VALUE);
  }

  /** The first characters of a string, up to so many. */
  public static String readStart(GuestThread thread, @Ref int string, int maxLength) {
    int value = valueOf(thread, string);
    int length =
        (int)
            Math.min(
                thread.memory.arrayLength(value),
                (long) maxLength << (isLatin1(thread, string) ? 0 : 1));
    if (length > thread.isolate().heap().max())
      throw new CorruptGuestError("a string is longer than the heap");
    byte[] bytes = thread.memory.read(Layout.element(value, 0, 0), length);
    if (isLatin1(thread, string)) return new String(bytes, StandardCharsets.ISO_8859_1);
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asCharBuffer().toString();
  }

  /** Compares without copying. */
  private static boolean hasContent(GuestThread thread, @Ref int string, String text) {
    int value = valueOf(thread, string);
    int shift = isLatin1(thread, string) ? 0 : 1;
    if (thread.memory.arrayLength(value) >> shift != text.length()) return false;
    for (int i = 0; i < text.length(); i++) {
      long address = Layout.element(value, i, shift);
      if ((shift == 0 ? thread.memory.getByte(address) & 0xff : thread.memory.getChar(address))
          != text.charAt(i)) return false;
    }
    return true;
  }

  private static @Ref int valueOf(GuestThread thread, @Ref int string) {
    return thread.memory.getInt(Layout.address(string) + thread.known().stringValue);
  }

  private static boolean isLatin1(GuestThread thread, @Ref int string) {
    return thread.memory.getByte(Layout.address(string) + thread.known().stringCoder) == LATIN1;
  }
}
