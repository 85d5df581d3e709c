package dev.belljar.vm.gc.space;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Memory;

/** The collector's side of the table that {@link Barrier} marks: one byte for each card. */
public record CardTable(long pointer) {
  public static final byte CLEAN = 0;

  /**
   * A card of frozen space, or of class slots, that may point into old space. Only a marker reads
   * it.
   */
  public static final byte REMEMBERED = 2;

  public static final long ANY_DIRTY = 0x0101010101010101L * Memory.DIRTY;
  public static final long ANY_MARK = -1L;

  /** The number by which lists name the card that holds an address. */
  public static int index(long address) {
    return (int) (address >>> Memory.CARD_SHIFT);
  }

  public static long address(int index) {
    return (long) index << Memory.CARD_SHIFT;
  }

  /** The first address, from this one on, at which a card starts. */
  public static long roundUp(long address) {
    return (address + Memory.CARD_SIZE - 1) & -Memory.CARD_SIZE;
  }

  public byte get(long address) {
    return UNSAFE.getByte(null, pointer + (address >>> Memory.CARD_SHIFT));
  }

  public void set(long address, byte state) {
    UNSAFE.putByte(null, pointer + (address >>> Memory.CARD_SHIFT), state);
  }

  /**
   * The address of the first card, from the given one on, whose state has one of the bits. If there
   * is none, the result is not below the end.
   *
   * @param bits the same in each of its eight bytes
   */
  public long next(long cardAddress, long end, long bits) {
    long card = pointer + (cardAddress >>> Memory.CARD_SHIFT);
    long last = pointer + ((end - 1) >>> Memory.CARD_SHIFT);
    while (card <= last) {
      if ((card & 7) == 0) card = skipWords(card, last, bits);
      if ((UNSAFE.getByte(null, card) & bits) != 0) break;
      card++;
    }
    return (card - pointer) << Memory.CARD_SHIFT;
  }

  private static long skipWords(long first, long last, long bits) {
    int words = (int) ((last - first) >>> 3);
    int word = 0;
    while (word < words && (UNSAFE.getLong(null, first + word * 8L) & bits) == 0) word++;
    return first + word * 8L;
  }

  /** Lists the dirty cards of a range, and gives them another state. */
  public void takeDirty(long start, long end, byte afterwards, IntStack into) {
    for (long card = next(start, end, ANY_DIRTY); card < end; card = next(card, end, ANY_DIRTY)) {
      set(card, afterwards);
      into.push(index(card));
    }
  }

  /** Writes only the cards that are marked, so that the others' pages stay uncommitted. */
  public void clean(long start, long end) {
    for (long card = next(start, end, ANY_MARK); card < end; card = next(card, end, ANY_MARK)) {
      set(card, CLEAN);
    }
  }
}
