package dev.belljar.vm.memory;

/**
 * Where things lie in a block and in an object.
 *
 * <pre>
 * block:    | subtype cache | link guards | null page | class slots | heap and raw memory ... | slack | collector's tables |
 * instance: | class id | status | fields ...
 * array:    | class id | status | length | unused | elements ...
 * mirror:   | class id | status | mirrored class id | size | reference count | fields of Class ...
 *           | static references and constants | static primitives
 * </pre>
 */
public final class Layout {
  public static final int WORD_SHIFT = 3;
  public static final int REFERENCE_SIZE = 4;

  public static final int CLASS_ID = 0;

  /** See {@link Status}. */
  public static final int STATUS = 4;

  public static final int FIRST_FIELD = 8;
  public static final int ARRAY_LENGTH = 8;
  public static final int ARRAY_ELEMENTS = 16;

  /** HotSpot's limit, which programs probe. */
  public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 2;

  // A mirror is a java.lang.Class. It describes itself, so that it can outlive the class.
  public static final int MIRRORED_CLASS_ID = 8;
  public static final int MIRROR_SIZE = 12;
  public static final int MIRROR_REFERENCE_COUNT = 16;
  public static final int MIRROR_FIRST_FIELD = 20;
  public static final int MIRROR_STATICS = 128;

  /** No instance or mirror is larger, and the block has this much slack past its last address. */
  public static final int MAX_FIELD_OFFSET = 2 << 20;

  public static final int MAX_CLASSES = 1 << 19;

  /** The bytes below address zero, where no guest address reaches. The link guards come last. */
  public static final int PRELUDE_SIZE = 12 << 20;

  public static final int LINK_GUARDS_SIZE = 8 << 20;

  /** The outcomes of recent subtype checks. No snapshot holds them. */
  public static final int SUBTYPE_CACHE = -PRELUDE_SIZE;

  /** Two references per class id: {@link #mirrorSlot} and {@link #initializedSlot}. */
  public static final int CLASS_SLOTS = 4096;

  /** The first address that the heap and raw memory may use. */
  public static final int FIRST_FREE = CLASS_SLOTS + MAX_CLASSES * 2 * REFERENCE_SIZE;

  private Layout() {}

  /** Holds the class's mirror, or null until the isolate first needs one. */
  public static int mirrorSlot(int classId) {
    return CLASS_SLOTS + classId * 2 * REFERENCE_SIZE;
  }

  /**
   * Holds the mirror once the class is initialised: one load both checks that and finds the
   * statics.
   */
  public static int initializedSlot(int classId) {
    return mirrorSlot(classId) + REFERENCE_SIZE;
  }

  /** The {@link #mirrorSlot} of the class that has this slot, of either kind. */
  public static long mirrorSlotBeside(long classSlot) {
    return classSlot & -2L * REFERENCE_SIZE;
  }

  public static long address(@Ref int reference) {
    return Integer.toUnsignedLong(reference) << WORD_SHIFT;
  }

  public static @Ref int reference(long address) {
    return (int) (address >>> WORD_SHIFT);
  }

  public static long align(long size) {
    return (size + 7) & -8L;
  }

  public static long arraySize(int length, int elementShift) {
    return align(ARRAY_ELEMENTS + (Integer.toUnsignedLong(length) << elementShift));
  }

  public static long element(@Ref int array, int index, int elementShift) {
    return address(array) + ARRAY_ELEMENTS + ((long) index << elementShift);
  }
}
