package dev.belljar.vm.memory;

/**
 * The second word of every header.
 *
 * <pre>
 *  31                          6 5   2 1 0
 * | identity hash, or 0         | age | 00 |  unlocked
 * | owner (18) | extra holds (8)| age | 01 |  thin lock, no hash
 * | monitor index               | age | 10 |  inflated; the monitor keeps the hash
 * </pre>
 */
public final class Status {
  public static final int TAG_MASK = 3;
  public static final int UNLOCKED = 0;
  public static final int THIN = 1;
  public static final int INFLATED = 2;

  public static final int AGE_SHIFT = 2;
  public static final int MAX_AGE = 15;
  public static final int AGE_MASK = MAX_AGE << AGE_SHIFT;

  public static final int PAYLOAD_SHIFT = 6;
  public static final int MAX_PAYLOAD = -1 >>> PAYLOAD_SHIFT;

  public static final int ONE_HOLD = 1 << PAYLOAD_SHIFT;
  public static final int HOLDS_MASK = 0xff << PAYLOAD_SHIFT;
  public static final int OWNER_SHIFT = 14;
  public static final int MAX_OWNER = -1 >>> OWNER_SHIFT;

  private Status() {}

  public static int payload(int status) {
    return status >>> PAYLOAD_SHIFT;
  }

  /** A new status that keeps the age of the old. */
  public static int with(int status, int tag, int payload) {
    return status & AGE_MASK | tag | payload << PAYLOAD_SHIFT;
  }
}
