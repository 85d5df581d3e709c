package dev.belljar.vm.posix;

/**
 * Random numbers for whatever a guest gets to see. They come from the kernel, since one draw of a
 * generator of the host's would give away the draws of other guests.
 */
public final class Entropy {
  private Entropy() {}

  public static long nextLong() {
    long[] value = new long[1];
    Libc.GETRANDOM.callSurely(value, Long.BYTES, 0);
    return value[0];
  }
}
