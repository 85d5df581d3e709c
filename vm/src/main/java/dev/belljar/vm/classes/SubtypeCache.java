package dev.belljar.vm.classes;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Raw;

/**
 * Answers subtype checks from class ids with one load, where the classes themselves would take
 * five. It is a table in front of the isolate's block.
 *
 * <p>A <em>question</em> is the id of a supertype, or that of an array class plus a flag. Each has
 * a row with an entry for every class id, and the rows overlap. An entry names its question, and
 * its place then names the subtype.
 *
 * <pre>
 * entry: | question (20) | answer (1) |
 * </pre>
 *
 * <p>Invariant: the table is cleared, with the world stopped, whenever an id may come to mean
 * something else.
 */
public final class SubtypeCache {
  /** In a question: it is about the elements of this array class. */
  private static final int ELEMENT_OF = Layout.MAX_CLASSES;

  /** A row starts at an entry whose number has so many bits. */
  private static final int ROW_BITS = 15;

  private SubtypeCache() {}

  /**
   * Returns one if the first class is a subtype of the second, and otherwise zero. An empty entry
   * says no to question zero, which is no class.
   */
  public static int isSubtype(ThreadContext thread, int classId, int question) {
    int row = question * 0x9e3779b9 >>> Integer.SIZE - ROW_BITS;
    long entry =
        thread.base
            + ((long) (classId & Layout.MAX_CLASSES - 1) << 2)
            + (Layout.SUBTYPE_CACHE + ((long) row << 2));
    int found = UNSAFE.getInt(null, entry);
    if (found == (question << 1 | 1)) return 1;
    return found == question << 1 ? 0 : fill(thread, classId, question, entry);
  }

  /** As {@link #isSubtype}, for the component type of an array class (JVMS 6.5, aastore). */
  public static int fitsArray(ThreadContext thread, int classId, int arrayClassId) {
    return isSubtype(thread, classId, arrayClassId | ELEMENT_OF);
  }

  private static int fill(ThreadContext thread, int classId, int question, long entry) {
    VmClass wanted = thread.classes.get(question & ~ELEMENT_OF);
    if ((question & ELEMENT_OF) != 0) wanted = wanted.component();
    int answer = thread.classes.get(classId).isSubtypeOf(wanted) ? 1 : 0;
    UNSAFE.putInt(null, entry, question << 1 | answer);
    return answer;
  }

  public static void clear(Memory memory, ClassTable classes) {
    int entries = Math.min(classes.idLimit(), Layout.MAX_CLASSES) + (1 << ROW_BITS);
    Raw.zero(memory.base() + Layout.SUBTYPE_CACHE, (long) entries * Integer.BYTES);
  }
}
