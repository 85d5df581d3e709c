package dev.belljar.vm.posix;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/**
 * A path, argument or variable as the system has it: bytes other than zero, which need not be text.
 *
 * @param raw one character for each byte, so that the methods of {@code String} can take it apart
 */
public record CString(String raw) {
  /** The guest is told the host's encoding of names, so the two agree. */
  public static final Charset ENCODING =
      Charset.forName(System.getProperty("sun.jnu.encoding"), StandardCharsets.UTF_8);

  /** {@code PATH_MAX}: no path is this long. */
  public static final int MAX_PATH = 4096;

  public static final CString EMPTY = new CString("");

  /** The string ends at its first zero, as in C. */
  public CString {
    int end = raw.indexOf(0);
    if (end >= 0) raw = raw.substring(0, end);
  }

  public static CString of(byte[] bytes) {
    return of(bytes, 0, bytes.length);
  }

  public static CString of(byte[] bytes, int offset, int length) {
    return new CString(new String(bytes, offset, length, StandardCharsets.ISO_8859_1));
  }

  public static CString of(String text) {
    return of(text.getBytes(ENCODING));
  }

  public static CString of(Path path) {
    return of(path.toString());
  }

  /** Copies a string that the C library holds, or as much of it as is wanted. */
  public static CString at(long pointer, int maxLength) {
    StringBuilder raw = new StringBuilder();
    while (raw.length() < maxLength) {
      byte next = Unsafe.getUnsafe().getByte(pointer + raw.length());
      if (next == 0) break;
      raw.append((char) (next & 0xff));
    }
    return new CString(raw.toString());
  }

  /** The name by which the host's process reaches what it has open under a number. */
  public static CString ofDescriptor(int fd) {
    return new CString("/proc/self/fd/" + fd);
  }

  public byte[] bytes() {
    return raw.getBytes(StandardCharsets.ISO_8859_1);
  }

  /** The bytes and the zero that ends them. */
  public byte[] terminated() {
    return Arrays.copyOf(bytes(), raw.length() + 1);
  }

  public boolean isAbsolute() {
    return raw.startsWith("/");
  }

  /** The other path, starting from this one unless it is absolute. */
  public CString resolve(CString other) {
    if (other.isAbsolute()) return other;
    return new CString(raw + (raw.endsWith("/") ? "" : "/") + other.raw);
  }

  /** Decodes the bytes, which loses those that are not text. */
  @Override
  public String toString() {
    return new String(bytes(), ENCODING);
  }
}
