package dev.belljar.vm.explain;

import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * The strongly reachable objects, each with the one through which a breadth-first search found it.
 * Threads and classes are searched to the end before any frame, so that a path starts at what lasts
 * and not at a passing local variable. All other threads stay stopped until it is closed.
 *
 * <p>Objects are numbered in the order found.
 */
final class HeapGraph implements AutoCloseable {

  private static final int STEPS_AT_EACH_END = 10;

  final HeapObjects objects;
  private final GuestThread thread;
  private final ObjectSet seen = new ObjectSet();

  /** A parent's number below zero is the complement of an index into these. */
  private final List<HeapRoot> roots = new ArrayList<>();

  private final IntTable found;
  private final IntTable parents;
  private int count;
  private int scanned;

  /** Objects with a lower number are held by threads or classes, and so need no frame. */
  private int lasting = Integer.MAX_VALUE;

  private HeapGraph(GuestThread thread) {
    this.thread = thread;
    objects = new HeapObjects(thread);
    int capacity =
        (int) Math.min(thread.isolate().heap().used() >> Layout.WORD_SHIFT, Integer.MAX_VALUE - 2);
    found = new IntTable(capacity);
    try {
      parents = new IntTable(capacity);
    } catch (OutOfMemoryError hostIsFull) {
      found.close();
      throw hostIsFull;
    }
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
    if (root.source() == HeapRoot.Source.FRAME || root.source() == HeapRoot.Source.VM) {
      scan();
      lasting = Math.min(lasting, count);
    }
    if (add(root.object(), ~roots.size())) roots.add(root);
  }

  private void scan() {
    for (; scanned < count; scanned++) {
      checkEnded();
      objects.forEachReference(object(scanned), target -> add(target, scanned));
    }
  }

  /** Lets a kill cut the work short. */
  void checkEnded() {
    if (thread.isolate().hasEnded()) throw new IsolateEndedError();
  }

  private boolean add(@Ref int object, int parent) {
    if (object == 0 || !seen.add(object)) return false;
    if (count == found.length())
      throw new CorruptGuestError("there are more objects than the heap has room for");
    found.set(count, object);
    parents.set(count++, parent);
    return true;
  }

  int count() {
    return count;
  }

  @Ref
  int object(int number) {
    return found.get(number);
  }

  /** Negative for a root. */
  int parent(int number) {
    return parents.get(number);
  }

  /**
   * Fills in {@link Dominators.Edges}, with each object as its number plus one. What only frames
   * hold has no edge to what lasts: a list belongs to its owner even while an iterator is at work
   * on it. Returns false if the edges do not fit.
   */
  boolean listEdges(IntTable starts, IntTable targets) {
    IntUnaryOperator ranks = seen.ranks();
    try (IntTable numbers = new IntTable(count)) {
      int[] edges = {0};
      IntConsumer addEdge =
          number -> {
            if (edges[0] < targets.length()) targets.set(edges[0]++, number + 1);
          };
      starts.set(0, 0);
      for (int number = 0; number < count; number++) {
        numbers.set(ranks.applyAsInt(object(number)), number);
        if (parent(number) < 0) addEdge.accept(number);
      }
      for (int from = 0; from < count && edges[0] < targets.length(); from++) {
        checkEnded();
        starts.set(from + 1, edges[0]);
        int lowest = from < lasting ? 0 : lasting;
        objects.forEachReference(
            object(from),
            target -> {
              int to = target == 0 ? -1 : numbers.get(ranks.applyAsInt(target));
              // No edge can change the dominator of a root.
              if (to >= lowest && parent(to) >= 0) addEdge.accept(to);
            });
      }
      starts.set(count + 1, edges[0]);
      return edges[0] < targets.length();
    }
  }

  /**
   * The path from a root to the object, one step on each line. The middle of a long path is left
   * out.
   */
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
    found.close();
    parents.close();
  }
}
