// stress: 5000

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The collections and stream pipelines that ordinary programs use. */
public class CollectionsAndStreams {
  record Colliding(int id) implements Comparable<Colliding> {
    @Override
    public int hashCode() {
      return id % 2;
    }

    @Override
    public int compareTo(Colliding other) {
      return Integer.compare(id, other.id);
    }
  }

  public static void main(String[] args) {
    Random random = new Random(1);
    for (Map<Integer, Integer> map :
        List.<Map<Integer, Integer>>of(
            new HashMap<>(),
            new TreeMap<>(),
            new LinkedHashMap<>(4, 0.75f, true),
            new Hashtable<>())) {
      for (int i = 0; i < 5000; i++) {
        if (i % 3 == 0) map.remove(random.nextInt(800));
        else map.merge(random.nextInt(800), i, Integer::sum);
      }
      System.out.println(map.size() + " " + map.toString().hashCode());
    }
    for (Collection<Integer> items :
        List.<Collection<Integer>>of(
            new ArrayList<>(),
            new LinkedList<>(),
            new ArrayDeque<>(),
            new PriorityQueue<>(Comparator.reverseOrder()),
            new TreeSet<>(),
            new CopyOnWriteArrayList<>())) {
      random.ints(500, 0, 1000).forEach(items::add);
      items.removeIf(item -> item % 3 == 0);
      System.out.println(items.size() + " " + Arrays.hashCode(items.toArray(new Integer[0])));
    }
    show(
        "tree bins",
        () ->
            IntStream.range(0, 200)
                .mapToObj(Colliding::new)
                .collect(Collectors.toSet())
                .contains(new Colliding(77)));
    show(
        "sorts",
        () -> {
          int[] ints = random.ints(5000).toArray();
          double[] reals = random.doubles(3000).toArray();
          Arrays.sort(ints);
          Arrays.sort(reals);
          return List.of(
              Arrays.hashCode(ints), Arrays.hashCode(reals), Arrays.binarySearch(ints, 0));
        });
    show(
        "bits",
        () -> {
          BitSet bits = new BitSet();
          bits.set(60, 130);
          bits.flip(64, 128);
          return bits;
        });
    List<String> words = List.of("the quick brown fox jumps over the lazy dog".split(" "));
    show(
        "modified",
        () -> {
          List<String> copy = new ArrayList<>(words);
          for (String word : copy) copy.add(word);
          return copy;
        });
    show("immutable", () -> words.add(""));
    show(
        "group",
        () ->
            words.stream()
                .collect(
                    Collectors.groupingBy(String::length, TreeMap::new, Collectors.joining("+"))));
    show(
        "sorted",
        () ->
            words.stream()
                .distinct()
                .sorted(
                    Comparator.comparing(String::length)
                        .reversed()
                        .thenComparing(Comparator.naturalOrder()))
                .toList()
                .reversed());
    show("flat", () -> words.stream().flatMapToInt(String::chars).summaryStatistics().getAverage());
    show(
        "lazy",
        () ->
            Stream.iterate(1L, n -> n * 3)
                .dropWhile(n -> n < 100)
                .takeWhile(n -> n < 1e6)
                .toList());
    show("windows", () -> words.stream().gather(Gatherers.windowFixed(4)).toList());
    show(
        "duplicate key",
        () -> words.stream().collect(Collectors.toMap(word -> word, String::length)));
    show(
        "random",
        () ->
            List.of(
                new SplittableRandom(2).nextLong(),
                random.nextGaussian(),
                UUID.nameUUIDFromBytes(new byte[3])));
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
