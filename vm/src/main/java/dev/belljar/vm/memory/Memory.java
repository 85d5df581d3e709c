package dev.belljar.vm.memory;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.bytecode.Kind;
import java.lang.reflect.Array;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/**
 * Access to an isolate's block. Every address is masked and every range checked, so no guest value,
 * however wrong, reaches outside it.
 *
 * @param base the pointer to address zero
 * @param size a power of two
 * @param cards the pointer to the card table, which no masked address reaches
 * @param hasReadGuard whether read-only zeros follow the block, as far as any reference and index
 *     can reach. A load then needs no mask, which is worth a tenth of compiled code's time
 */
public record Memory(
    long base, long size, long cards, boolean hasReadGuard, SnapshotLog snapshotLog) {
  public static final int CARD_SHIFT = 9;
  public static final int CARD_SIZE = 1 << CARD_SHIFT;
  public static final byte DIRTY = 1;

  /** The pointer to the collector's other tables, which follow the card table. */
  public long tables() {
    return base + tablesOffset(size);
  }

  static long tablesOffset(long size) {
    long reachable = size + Layout.MAX_FIELD_OFFSET + CARD_SIZE;
    return Pages.roundUp(reachable + (reachable >>> CARD_SHIFT) + 1);
  }

  /** A word for each class id, and a few bits for each word of the block. */
  static long tablesSize(long size) {
    return (long) Layout.MAX_CLASSES * Long.BYTES + size / 16;
  }

  /** The pointer to an address. Up to {@link Layout#MAX_FIELD_OFFSET} may be added to it. */
  public long pointer(long address) {
    return base + (address & (size - 1));
  }

  public byte getByte(long address) {
    return UNSAFE.getByte(null, pointer(address));
  }

  public short getShort(long address) {
    return UNSAFE.getShort(null, pointer(address));
  }

  public char getChar(long address) {
    return UNSAFE.getChar(null, pointer(address));
  }

  public int getInt(long address) {
    return UNSAFE.getInt(null, pointer(address));
  }

  public long getLong(long address) {
    return UNSAFE.getLong(null, pointer(address));
  }

  public void putByte(long address, byte value) {
    UNSAFE.putByte(null, pointer(address), value);
  }

  public void putShort(long address, short value) {
    UNSAFE.putShort(null, pointer(address), value);
  }

  public void putInt(long address, int value) {
    UNSAFE.putInt(null, pointer(address), value);
  }

  public void putLong(long address, long value) {
    UNSAFE.putLong(null, pointer(address), value);
  }

  // Atomic accesses clear the low bits: a misaligned one can trap.
  public int getIntVolatile(long address) {
    return UNSAFE.getIntVolatile(null, pointer(address & -4L));
  }

  public long getLongVolatile(long address) {
    return UNSAFE.getLongVolatile(null, pointer(address & -8L));
  }

  public void putIntVolatile(long address, int value) {
    UNSAFE.putIntVolatile(null, pointer(address & -4L), value);
  }

  public void putLongVolatile(long address, long value) {
    UNSAFE.putLongVolatile(null, pointer(address & -8L), value);
  }

  /** Returns the value that was found. */
  public int compareAndExchangeInt(long address, int expected, int value) {
    return UNSAFE.compareAndExchangeInt(null, pointer(address & -4L), expected, value);
  }

  public long compareAndExchangeLong(long address, long expected, long value) {
    return UNSAFE.compareAndExchangeLong(null, pointer(address & -8L), expected, value);
  }

  public boolean compareAndSetInt(long address, int expected, int value) {
    return UNSAFE.compareAndSetInt(null, pointer(address & -4L), expected, value);
  }

  /** Stands in for the {@link Barrier} of a slot that held null. */
  public void markCard(long address) {
    UNSAFE.putByte(null, cards + ((address & (size - 1)) >>> CARD_SHIFT), DIRTY);
  }

  /** What to add to {@code pointer >>> CARD_SHIFT} to get the pointer to its card. */
  public long cardBias() {
    return cards - (base >>> CARD_SHIFT);
  }

  /**
   * Reads a value in the form that calls pass it: sign-extended, and floating point as its bits.
   */
  public long get(Kind kind, long address) {
    return switch (kind) {
      case BOOLEAN, BYTE -> getByte(address);
      case CHAR -> getChar(address);
      case SHORT -> getShort(address);
      case INT, FLOAT, REFERENCE -> getInt(address);
      case LONG, DOUBLE -> getLong(address);
      case VOID -> throw new IllegalArgumentException("void has no value");
    };
  }

  public int classId(@Ref int object) {
    return getInt(Layout.address(object) + Layout.CLASS_ID);
  }

  public int arrayLength(@Ref int array) {
    return getInt(Layout.address(array) + Layout.ARRAY_LENGTH);
  }

  /** Copies within the block; the ranges may overlap. Aligned elements are not torn. */
  public void copy(long from, long to, long length) {
    checkRange(from, length);
    checkRange(to, length);
    UNSAFE.copyMemory(null, base + from, null, base + to, length);
  }

  public void fill(long address, long length, byte value) {
    checkRange(address, length);
    UNSAFE.setMemory(null, base + address, length, value);
  }

  public void read(long address, byte[] into, int offset, int length) {
    checkRange(address, length);
    Objects.checkFromIndexSize(offset, length, into.length);
    UNSAFE.copyMemory(null, base + address, into, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset, length);
  }

  public byte[] read(long address, int length) {
    checkRange(address, length);
    byte[] bytes = new byte[length];
    read(address, bytes, 0, length);
    return bytes;
  }

  public void write(long address, byte[] from, int offset, int length) {
    checkRange(address, length);
    Objects.checkFromIndexSize(offset, length, from.length);
    UNSAFE.copyMemory(from, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset, null, base + address, length);
  }

  /** Gives back to the system the whole pages between two addresses. They then read as zeros. */
  public void release(long start, long end) {
    long first = Pages.roundUp(start);
    long length = Pages.roundDown(end) - first;
    if (length > 0) Pages.release(pointer(first, length), length);
  }

  /** The pointer to a range, for a system call. */
  public long pointer(long address, long length) {
    checkRange(address, length);
    return base + address;
  }

  /** Fills a host array of primitives from the start of a guest array of the same type. */
  public void readElements(@Ref int array, Object into) {
    long size = (long) Array.getLength(into) * Raw.UNSAFE.arrayIndexScale(into.getClass());
    long address = Layout.element(array, 0, 0);
    checkRange(address, size);
    Raw.UNSAFE.copyMemory(
        null, base + address, into, Raw.UNSAFE.arrayBaseOffset(into.getClass()), size);
  }

  /** The reverse of {@link #readElements}. */
  public void writeElements(@Ref int array, Object from) {
    long size = (long) Array.getLength(from) * Raw.UNSAFE.arrayIndexScale(from.getClass());
    long address = Layout.element(array, 0, 0);
    checkRange(address, size);
    Raw.UNSAFE.copyMemory(
        from, Raw.UNSAFE.arrayBaseOffset(from.getClass()), null, base + address, size);
  }

  public void checkRange(long address, long length) {
    if ((address | length) < 0 || length > size - address) throw outside(address, length);
  }

  private static CorruptGuestError outside(long address, long length) {
    return new CorruptGuestError(
        length + " bytes at address " + address + " lie outside the isolate's memory");
  }
}
