package dev.belljar.vm.gc.space;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the size of an object and the references in it. All that the collectors' inner loops need
 * to know about a class is packed into one word, its <em>map</em>:
 *
 * <pre>
 *  63                            32 31                          8 7          3 2    0
 * | which of the first 32 fields   | instance size in words, or  | unused     | form |
 * | of four bytes are references   | an array's element shift    |            |      |
 * </pre>
 */
public final class ObjectModel {
  /** The maps are in a side table, which costs nothing for the ids that an isolate does not use. */
  static final long TABLE_SIZE = (long) Layout.MAX_CLASSES * Long.BYTES;

  /** An instance whose references are all in the map. */
  public static final int PLAIN = 1;

  /** An instance with references too far from its header for the map. */
  public static final int WIDE = 2;

  /** A {@code java.lang.ref.Reference}. */
  public static final int REFERENCE = 3;

  public static final int MIRROR = 4;
  public static final int REFERENCE_ARRAY = 5;
  public static final int PRIMITIVE_ARRAY = 6;

  private static final int FORM_MASK = 7;
  private static final int SIZE_SHIFT = 8;

  private final long base;
  private final ClassTable classes;
  private final long maps;
  private volatile @Nullable ReferenceFields referenceFields;

  /** The offsets of the fields of {@code java.lang.ref.Reference} that the collector uses. */
  public record ReferenceFields(int referent, int next, int discovered) {}

  private int timestampOffset;

  ObjectModel(Memory memory, ClassTable classes, long maps) {
    this.maps = maps;
    this.base = memory.base();
    this.classes = classes;
  }

  public static int form(long map) {
    return (int) map & FORM_MASK;
  }

  /** Bit n is set if there is a reference n fields after {@link Layout#FIRST_FIELD}. */
  public static int referenceBits(long map) {
    return (int) (map >>> Integer.SIZE);
  }

  /** The slot that the lowest of an instance's {@link #referenceBits} stands for. */
  public static long firstField(long object, int bits) {
    return object
        + Layout.FIRST_FIELD
        + (long) Integer.numberOfTrailingZeros(bits) * Layout.REFERENCE_SIZE;
  }

  /** False if an object with this map keeps nothing alive. */
  public static boolean needsScan(long map) {
    return referenceBits(map) != 0 || (form(map) != PLAIN && form(map) != PRIMITIVE_ARRAY);
  }

  /** Leaves out the sign, with which a collection flags an object that it could not move. */
  public int classId(long object) {
    return UNSAFE.getInt(null, base + object + Layout.CLASS_ID) & Integer.MAX_VALUE;
  }

  public VmClass classOf(long object) {
    return classes.get(classId(object));
  }

  public long map(int classId) {
    long map = (classId & -Layout.MAX_CLASSES) == 0 ? UNSAFE.getLong(null, entry(classId)) : 0;
    return map != 0 ? map : describe(classId);
  }

  private long entry(int classId) {
    return maps + (long) classId * Long.BYTES;
  }

  /** The id of an unloaded class will be given to another. */
  public void forget(int classId) {
    UNSAFE.putLong(null, entry(classId), 0);
  }

  /** The size of the object, which must not run past the end. */
  public long size(long object, long map, long end) {
    long size =
        form(map) < MIRROR
            ? (long) ((int) map >>> SIZE_SHIFT) << Layout.WORD_SHIFT
            : variableSize(object, map);
    if (size > end - object) throw corrupt(object, "runs past the end of the heap");
    return size;
  }

  private long variableSize(long object, long map) {
    if (form(map) == MIRROR) return mirrorSize(object);
    int length = UNSAFE.getInt(null, base + object + Layout.ARRAY_LENGTH);
    return Layout.arraySize(length, (int) map >>> SIZE_SHIFT);
  }

  private long mirrorSize(long mirror) {
    int size = UNSAFE.getInt(null, base + mirror + Layout.MIRROR_SIZE);
    if (size < Layout.MIRROR_STATICS || size != Layout.align(size)) {
      throw corrupt(mirror, "is a class with an impossible size");
    }
    return size;
  }

  /** Only once a reference object has been met. */
  public ReferenceFields referenceFields() {
    return Objects.requireNonNull(referenceFields);
  }

  public static CorruptGuestError corrupt(long object, String fault) {
    return new CorruptGuestError("the object at address " + object + " " + fault);
  }

  private long describe(int classId) {
    VmClass type = classes.get(classId);
    long map =
        switch (type.shape()) {
          case INSTANCE -> instanceMap(type, isWide(type) ? WIDE : PLAIN);
          case MIRROR -> instanceMap(type, MIRROR);
          case REFERENCE_ARRAY -> arrayMap(type, REFERENCE_ARRAY);
          case PRIMITIVE_ARRAY -> arrayMap(type, PRIMITIVE_ARRAY);
          case SOFT_REFERENCE, WEAK_REFERENCE, FINAL_REFERENCE, PHANTOM_REFERENCE ->
              referenceMap(type);
        };
    UNSAFE.putLongRelease(null, entry(type.id()), map);
    return map;
  }

  private static boolean isWide(VmClass type) {
    int[] offsets = type.layout().referenceOffsets();
    return offsets.length > 0 && fieldIndex(offsets[offsets.length - 1]) >= Integer.SIZE;
  }

  private static int fieldIndex(int offset) {
    return (offset - Layout.FIRST_FIELD) / Layout.REFERENCE_SIZE;
  }

  private static long instanceMap(VmClass type, int form) {
    long map = (long) (type.instanceSize() >>> Layout.WORD_SHIFT) << SIZE_SHIFT | form;
    for (int offset : type.layout().referenceOffsets()) {
      if (fieldIndex(offset) < Integer.SIZE) map |= 1L << (Integer.SIZE + fieldIndex(offset));
    }
    return map;
  }

  private static long arrayMap(VmClass type, int form) {
    int shift = Integer.numberOfTrailingZeros(type.component().kind().size());
    return (long) shift << SIZE_SHIFT | form;
  }

  private long referenceMap(VmClass type) {
    if (referenceFields == null) {
      referenceFields =
          new ReferenceFields(
              type.field("referent").offset(),
              type.field("next").offset(),
              type.field("discovered").offset());
    }
    return instanceMap(type, REFERENCE);
  }

  /** Where a soft reference notes its last use. A subclass may have a field of the same name. */
  public int timestampOffset(long soft) {
    if (timestampOffset == 0) {
      VmClass type = classOf(soft);
      while (type.superclass() instanceof VmClass parent && parent.shape() == type.shape())
        type = parent;
      timestampOffset = type.field("timestamp").offset();
    }
    return timestampOffset;
  }
}
