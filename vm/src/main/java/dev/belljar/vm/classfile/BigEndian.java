package dev.belljar.vm.classfile;

/** Reads the multi-byte values of class files and bytecode. */
public final class BigEndian {
  private BigEndian() {}

  public static int u2(byte[] bytes, int offset) {
    return (bytes[offset] & 0xff) << 8 | (bytes[offset + 1] & 0xff);
  }

  public static int s2(byte[] bytes, int offset) {
    return (short) u2(bytes, offset);
  }

  public static int s4(byte[] bytes, int offset) {
    return u2(bytes, offset) << 16 | u2(bytes, offset + 2);
  }
}
