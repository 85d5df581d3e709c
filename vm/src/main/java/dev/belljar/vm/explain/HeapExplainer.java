package dev.belljar.vm.explain;

import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Says what fills a heap. */
final class HeapExplainer {
  private static final int CLASSES_SHOWN = 5;
  private static final int LOADERS_SHOWN = 3;

  /** The instances of one class. */
  static final class Tally {
    final int classId;
    long count;
    long bytes;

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

  /** Tallies the objects by their own classes, most bytes first. */
  List<Tally> histogram() {
    Tally[] byId = new Tally[thread.classes.idLimit()];
    for (int number = 0; number < graph.count(); number++) {
      int id = thread.memory.classId(graph.object(number));
      if (byId[id] == null) byId[id] = new Tally(id);
      byId[id].count++;
      byId[id].bytes += graph.objects.sizeOf(graph.object(number));
    }
    return Arrays.stream(byId)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparingLong(tally -> -tally.bytes))
        .toList();
  }

  Explanation outOfHeap() {
    return retained("out-of-memory", "when the heap first ran out, ");
  }

  /** The classes that retain most, those that the heap is made of, and a path through the first. */
  Explanation retained(String kind, String occasion) {
    try (Retention retention = new Retention(graph)) {
      long total = retention.totalBytes();
      var out =
          new Explanation.Builder(
              kind,
              occasion
                  + Words.bytes(total)
                  + " of its "
                  + Words.bytes(thread.isolate().heap().max())
                  + " were reachable");
      List<Retention.Holder> holders = retention.holders();
      for (Retention.Holder holder : largest(holders, each -> each.bytes, total))
        out.add(
            "retained",
            Words.bytes(holder.bytes)
                + " by "
                + (holder.isStatics ? "the static fields of " : holder.count + " ")
                + new LoaderView(thread).describe(holder.type));
      if (!retention.isExact)
        out.add("note", "in a heap this large, a shared object counts for its nearest holder");
      for (Tally type : largest(histogram(), each -> each.bytes, total))
        out.add(
            "made of",
            Words.bytes(type.bytes)
                + " in "
                + type.count
                + " "
                + Words.nameOf(thread.classes.get(type.classId)));
      out.addAll("path", graph.pathTo(retention.typicalOf(holders.getFirst())));
      return out.build();
    }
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

  /** What retains the heap, and what holds a few of the loaders that the program has made. */
  List<Explanation> survey() {
    List<Explanation> found = new ArrayList<>(List.of(retained("heap", "")));
    List<Integer> loaders = ownLoaders();
    if (loaders.isEmpty()) return found;
    var out =
        new Explanation.Builder(
            "loaders", "reachable loaders of the program's own: " + loaders.size());
    int stride = Math.ceilDiv(loaders.size(), LOADERS_SHOWN);
    for (int i = 0; i < loaders.size(); i += stride)
      out.addAll("path " + (i / stride + 1), graph.pathTo(loaders.get(i)));
    found.add(out.build());
    return found;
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
  private static <T> List<T> largest(List<T> rows, ToLongFunction<T> bytes, long total) {
    return rows.stream()
        .limit(CLASSES_SHOWN)
        .filter(row -> bytes.applyAsLong(row) >= total / 100)
        .toList();
  }
}
