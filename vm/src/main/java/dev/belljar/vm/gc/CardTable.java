package dev.belljar.vm.gc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Memory;

/** The collector's side of the table that {@link WriteBarrier} marks: one byte for each card. */
record CardTable(long pointer) {
  static final byte CLEAN = 0;

  /** A card of frozen space that may point into old space. Only full collections read it. */
  static final byte REMEMBERED = 2;

  static final long ANY_DIRTY = 0x0101010101010101L * Memory.DIRTY;
  static final long ANY_MARK = -1L;

  byte get(long address) {
    return UNSAFE.getByte(null, pointer + (address >>> Memory.CARD_SHIFT));
  }

  void set(long address, byte state) {
    UNSAFE.putByte(null, pointer + (address >>> Memory.CARD_SHIFT), state);
  }

  /**
   * The address of the first card, from the given one on, whose state has one of the bits. If there
   * is none, the result is not below the end.
   *
   * @param bits the same in each of its eight bytes
   */
  long next(long cardAddress, long end, long bits) {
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

  /** Writes only the cards that are marked, so that the others' pages stay uncommitted. */
  void clean(long start, long end) {
    for (long card = next(start, end, ANY_MARK); card < end; card = next(card, end, ANY_MARK)) {
      set(card, CLEAN);
    }
  }
}
