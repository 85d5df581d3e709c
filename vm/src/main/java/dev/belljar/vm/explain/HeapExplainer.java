package dev.belljar.vm.explain;

import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Loader;
import dev.belljar.vm.runtime.Loaders;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Says what fills a heap. */
final class HeapExplainer {
  private static final int CLASSES_SHOWN = 5;

  /** The objects that count for one class. */
  static final class Tally {
    final int classId;
    long count;
    long bytes;
    private long largestSize;
    private int largest;

    private Tally(int classId) {
      this.classId = classId;
    }
  }

  private final GuestThread thread;
  private final HeapGraph graph;

  HeapExplainer(GuestThread thread, HeapGraph graph) {
    this.thread = thread;
    this.graph = graph;
  }

  /** By the objects' own classes, most bytes first. */
  List<Tally> histogram() {
    return tally(number -> thread.memory.classId(graph.object(number)));
  }

  Explanation outOfHeap() {
    List<Tally> holders = tally(graph::holderId);
    long total = holders.stream().mapToLong(tally -> tally.bytes).sum();
    var out =
        new Explanation.Builder(
            "out-of-memory",
            "when the heap first ran out, "
                + Words.bytes(total)
                + " of its "
                + Words.bytes(thread.isolate().heap().max())
                + " were reachable");
    for (Tally holder : largest(holders, total))
      out.add(
          "retained",
          Words.bytes(holder.bytes)
              + " by "
              + (holder.classId == 0
                  ? "the JDK"
                  : new LoaderView(thread).describe(thread.classes.get(holder.classId))));
    for (Tally type : largest(histogram(), total))
      out.add(
          "made of",
          Words.bytes(type.bytes)
              + " in "
              + type.count
              + " "
              + Words.nameOf(thread.classes.get(type.classId)));
    out.addAll("path", graph.pathTo(holders.getFirst().largest));
    return out.build();
  }

  Explanation outOfMetaspace() {
    List<Integer> loaders = ownLoaders();
    var out =
        new Explanation.Builder(
            "out-of-memory",
            "when Metaspace first ran out, "
                + thread.isolate().loaders().definedClasses().size()
                + " classes and "
                + loaders.size()
                + " loaders of the program's were alive");
    // The loader in use is the last to be found, and is not the one that leaked.
    if (!loaders.isEmpty()) out.addAll("path", graph.pathTo(loaders.get(loaders.size() / 2)));
    return out.build();
  }

  /** The numbers of the loaders that the program has made. */
  List<Integer> ownLoaders() {
    Set<Integer> objects = new HashSet<>();
    Loaders loaders = thread.isolate().loaders();
    for (Loader loader : loaders.all())
      if (!loader.isBuiltIn()) objects.add(loaders.objectOf(loader.id()));
    return IntStream.range(0, graph.count())
        .filter(number -> objects.contains(graph.object(number)))
        .boxed()
        .toList();
  }

  /** Leaves out those under a hundredth of the total. */
  private static List<Tally> largest(List<Tally> tallies, long total) {
    return tallies.stream()
        .limit(CLASSES_SHOWN)
        .filter(tally -> tally.bytes >= total / 100)
        .toList();
  }

  private List<Tally> tally(IntUnaryOperator classIdOf) {
    Tally[] byId = new Tally[thread.classes.idLimit()];
    for (int number = 0; number < graph.count(); number++) {
      int id = classIdOf.applyAsInt(number);
      if (byId[id] == null) byId[id] = new Tally(id);
      Tally tally = byId[id];
      long size = graph.objects.sizeOf(graph.object(number));
      tally.count++;
      tally.bytes += size;
      if (size > tally.largestSize) {
        tally.largestSize = size;
        tally.largest = number;
      }
    }
    return Arrays.stream(byId)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparingLong(tally -> -tally.bytes))
        .toList();
  }
}
