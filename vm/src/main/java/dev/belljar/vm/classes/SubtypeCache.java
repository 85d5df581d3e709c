package dev.belljar.vm.classes;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;

/**
 * Answers subtype checks from class ids with one load, where the classes themselves would take
 * five. It is a direct-mapped table in the isolate's block. A guest that overwrites it only
 * confuses its own types.
 *
 * <pre>
 * entry: | id of the subtype (19) | high bits of the question (6) | answer (1) |
 * </pre>
 *
 * <p>A question is the id of a supertype, or that of an array class plus a flag. Its low bits
 * follow from the entry's place. Invariant: the table is cleared, with the world stopped, whenever
 * an id may come to mean something else.
 */
public final class SubtypeCache {
  private static final int ENTRIES = Layout.SUBTYPE_CACHE_SIZE / Integer.BYTES;
  private static final int INDEX_BITS = Integer.numberOfTrailingZeros(ENTRIES);

  /** In a question: it is about the elements of this array class. */
  private static final int ELEMENT_OF = Layout.MAX_CLASSES;

  private SubtypeCache() {}

  /** Returns one if the first class is a subtype of the second, and otherwise zero. */
  public static int isSubtype(ThreadContext thread, int classId, int question) {
    // An odd factor loses none of the question's low bits.
    long entry =
        thread.base
            + Layout.SUBTYPE_CACHE
            + ((long) (classId + question * 0x1357 & ENTRIES - 1) << 2);
    int key = classId << 7 | question >>> INDEX_BITS << 1;
    int answer = UNSAFE.getInt(null, entry) - key;
    return (answer & ~1) == 0 ? answer : fill(thread, classId, question, entry, key);
  }

  /** As {@link #isSubtype}, for the component type of an array class (JVMS 6.5, aastore). */
  public static int fitsArray(ThreadContext thread, int classId, int arrayClassId) {
    return isSubtype(thread, classId, arrayClassId | ELEMENT_OF);
  }

  private static int fill(ThreadContext thread, int classId, int question, long entry, int key) {
    VmClass wanted = thread.classes.get(question & ~ELEMENT_OF);
    if ((question & ELEMENT_OF) != 0) wanted = wanted.component();
    int answer = thread.classes.get(classId).isSubtypeOf(wanted) ? 1 : 0;
    UNSAFE.putInt(null, entry, key | answer);
    return answer;
  }

  public static void clear(Memory memory) {
    memory.fill(Layout.SUBTYPE_CACHE, Layout.SUBTYPE_CACHE_SIZE, (byte) 0);
  }
}
