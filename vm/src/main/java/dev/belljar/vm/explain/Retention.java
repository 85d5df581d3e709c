package dev.belljar.vm.explain;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What each class retains: all that would be freed with its instances, or with its static fields.
 * An object is freed with each of its dominators.
 *
 * <p>A node is an object's number plus one, and node zero stands for the roots. A dominator lies on
 * the path by which the search found an object, so it always has a lower number.
 */
final class Retention implements AutoCloseable {
  /** Dominators take about 44 bytes for each object and 8 for each reference. */
  private static final int MAX_OBJECTS = 8 << 20;

  private static final int MAX_REFERENCES = 24 << 20;

  /** The instances of one class that no other instance retains, or else its static fields. */
  static final class Holder {
    final VmClass type;
    final boolean isStatics;
    long count;
    long bytes;
    private int heaviest;

    /** The places in the dominator tree below this one are counted already. */
    private int coveredUntil;

    private Holder(VmClass type, boolean isStatics) {
      this.type = type;
      this.isStatics = isStatics;
    }
  }

  /** If not, the heap was too large, and each object counts for its shortest path alone. */
  final boolean isExact;

  private final HeapGraph graph;
  private final int nodes;
  private final List<IntTable> tables = new ArrayList<>();
  private final IntTable dominator;

  /** Retained words. Unsigned, like references. */
  private final IntTable words;

  /** How many nodes each dominates, itself included. */
  private final IntTable span;

  /** Each node's place when every one comes just before those that it dominates, and back. */
  private final IntTable place;

  private final IntTable inOrder;

  Retention(HeapGraph graph) {
    this.graph = graph;
    nodes = graph.count() + 1;
    try {
      dominator = table();
      isExact = nodes <= MAX_OBJECTS && findDominators();
      if (!isExact)
        for (int node = 1; node < nodes; node++)
          dominator.set(node, Math.max(0, graph.parent(node - 1) + 1));
      words = table();
      span = table();
      place = table();
      inOrder = table();
      sum();
      arrange();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private boolean findDominators() {
    try (IntTable starts = new IntTable(nodes + 1);
        IntTable targets = new IntTable(MAX_REFERENCES)) {
      if (!graph.listEdges(starts, targets)) return false;
      Dominators.find(new Dominators.Edges(nodes, starts, targets), graph::checkEnded, dominator);
      return true;
    }
  }

  private void sum() {
    for (int node = nodes - 1; node > 0; node--) {
      int own = (int) (graph.objects.sizeOf(graph.object(node - 1)) >> Layout.WORD_SHIFT);
      words.add(dominator.get(node), words.add(node, own));
      span.add(dominator.get(node), span.add(node, 1));
    }
  }

  private void arrange() {
    try (IntTable taken = IntTable.zeroed(nodes)) {
      for (int node = 1; node < nodes; node++) {
        int above = dominator.get(node);
        place.set(node, place.get(above) + 1 + taken.get(above));
        taken.add(above, span.get(node));
        inOrder.set(place.get(node), node);
      }
    }
  }

  long totalBytes() {
    return bytesOf(0);
  }

  /**
   * Most bytes first. Holders overlap, since one can retain another. The JDK's objects count only
   * where nothing else retains them, or every list would be named beside its owner.
   */
  List<Holder> holders() {
    Map<Integer, Holder> holders = new HashMap<>();
    for (int at = 1; at < nodes; at++) {
      int node = inOrder.get(at);
      int object = graph.object(node - 1);
      VmClass type = graph.objects.subjectOf(object);
      if (dominator.get(node) != 0 && Words.isBase(type)) continue;
      boolean isStatics = graph.objects.isMirror(object);
      Holder holder =
          holders.computeIfAbsent(
              isStatics ? -type.id() : type.id(), _ -> new Holder(type, isStatics));
      holder.count++;
      if (at < holder.coveredUntil) continue;
      holder.coveredUntil = at + span.get(node);
      holder.bytes += bytesOf(node);
      if (holder.heaviest == 0 || bytesOf(node) > bytesOf(holder.heaviest)) holder.heaviest = node;
    }
    return holders.values().stream()
        .sorted(Comparator.comparingLong(holder -> -holder.bytes))
        .toList();
  }

  /** The number of the object that is reached from a holder by always taking the heaviest way. */
  int typicalOf(Holder holder) {
    int node = holder.heaviest;
    while (span.get(node) > 1) {
      int end = place.get(node) + span.get(node);
      int best = inOrder.get(place.get(node) + 1);
      for (int at = place.get(best); at < end; at += span.get(inOrder.get(at)))
        if (bytesOf(inOrder.get(at)) > bytesOf(best)) best = inOrder.get(at);
      node = best;
    }
    return node - 1;
  }

  private long bytesOf(int node) {
    return Integer.toUnsignedLong(words.get(node)) << Layout.WORD_SHIFT;
  }

  private IntTable table() {
    tables.add(IntTable.zeroed(nodes));
    return tables.getLast();
  }

  @Override
  public void close() {
    tables.forEach(IntTable::close);
  }
}
