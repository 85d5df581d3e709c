package dev.belljar.vm.explain;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.IsolateEndedError;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * The strongly reachable objects, each with the one through which a breadth-first search found it.
 * Threads and classes are searched to the end before any frame, so that a path starts at what lasts
 * and not at a passing local variable. All other threads stay stopped until it is closed.
 *
 * <p>Objects are numbered in the order found. Their table is outside the host's heap, so that a
 * guest with a full heap cannot fill the host's.
 */
final class HeapGraph implements AutoCloseable {
  /** An object, the number of its parent, and the id of its holder. */
  private static final int ROW = 3 * Integer.BYTES;

  private static final int PAGE_SHIFT = 18;
  private static final int STEPS_AT_EACH_END = 10;

  final HeapObjects objects;
  private final GuestThread thread;
  private final BitSet[] seen = new BitSet[1 << (Integer.SIZE - PAGE_SHIFT)];

  /** A parent's number below zero is the complement of an index into these. */
  private final List<HeapRoot> roots = new ArrayList<>();

  private final long capacity;
  private final long table;
  private int count;
  private int scanned;

  private HeapGraph(GuestThread thread) {
    this.thread = thread;
    objects = new HeapObjects(thread);
    capacity = Math.min(thread.isolate().heap().used() >> Layout.WORD_SHIFT, Integer.MAX_VALUE);
    table = Raw.UNSAFE.allocateMemory(capacity * ROW);
  }

  /** Stops the other threads, searches the heap, and asks a question. */
  static <T> T ask(GuestThread thread, Function<HeapGraph, T> question) {
    try (var _ = thread.isolate().collector().stopTheWorld(thread);
        HeapGraph graph = new HeapGraph(thread)) {
      HeapRoot.forEach(thread, graph::addRoot);
      graph.scan();
      return question.apply(graph);
    }
  }

  private void addRoot(HeapRoot root) {
    if (root.source() == HeapRoot.Source.FRAME || root.source() == HeapRoot.Source.VM) scan();
    VmClass holder = root.frame() == null ? null : root.frame().method().holder();
    if (add(root.object(), ~roots.size(), holder == null || Words.isJdk(holder) ? 0 : holder.id()))
      roots.add(root);
  }

  private void scan() {
    for (; scanned < count; scanned++) {
      if (thread.isolate().hasEnded()) throw new IsolateEndedError();
      objects.forEachReference(object(scanned), target -> add(target, scanned, holderId(scanned)));
    }
  }

  private boolean add(@Ref int object, int parent, int parentsHolder) {
    if (object == 0) return false;
    int page = object >>> PAGE_SHIFT;
    int bit = object & ((1 << PAGE_SHIFT) - 1);
    if (seen[page] == null) seen[page] = new BitSet(1 << PAGE_SHIFT);
    if (seen[page].get(bit)) return false;
    seen[page].set(bit);
    if (count == capacity)
      throw new CorruptGuestError("there are more objects than the heap has room for");
    VmClass subject = objects.subjectOf(object);
    long row = table + (long) count++ * ROW;
    Raw.putInt(row, object);
    Raw.putInt(row + Integer.BYTES, parent);
    Raw.putInt(
        row + 2 * Integer.BYTES,
        subject.isArray() || Words.isJdk(subject) ? parentsHolder : subject.id());
    return true;
  }

  int count() {
    return count;
  }

  @Ref
  int object(int number) {
    return Raw.getInt(table + (long) number * ROW);
  }

  private int parent(int number) {
    return Raw.getInt(table + (long) number * ROW + Integer.BYTES);
  }

  /** The id of the last of the program's own classes on the object's path, or zero. */
  int holderId(int number) {
    return Raw.getInt(table + (long) number * ROW + 2 * Integer.BYTES);
  }

  /** From a root to the object, one step on each line. The middle of a long path is left out. */
  List<String> pathTo(int number) {
    int length = 0;
    for (int each = number; each >= 0; each = parent(each)) length++;
    List<String> steps = new ArrayList<>();
    for (int each = number, step = 0; each >= 0; each = parent(each), step++) {
      if (step < STEPS_AT_EACH_END || step >= length - STEPS_AT_EACH_END) {
        int parent = parent(each);
        String link =
            parent < 0
                ? roots.get(~parent).describe()
                : "  " + objects.linkBetween(object(parent), object(each));
        steps.add(link + " -> " + objects.describe(object(each)));
      } else if (step == STEPS_AT_EACH_END) {
        steps.add("  ... " + (length - 2 * STEPS_AT_EACH_END) + " more steps");
      }
    }
    return steps.reversed();
  }

  @Override
  public void close() {
    Raw.UNSAFE.freeMemory(table);
  }
}
