import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.StringTokenizer;

/** Solutions of the kind that people send to a programming contest. */
public final class Judge {
  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args, Map.of("roads", Judge::roads, "ranges", Judge::ranges, "ladders", Judge::ladders));
  }

  record Road(int to, int length) {}

  record Visit(int town, long distance) {}

  private static final String MAP = map(4000, 16_000);

  static String map(int towns, int roads) {
    Random random = new Random(11);
    StringBuilder text = new StringBuilder(towns + " " + roads + "\n");
    for (int i = 0; i < roads; i++) {
      text.append(i % towns).append(' ').append(random.nextInt(towns));
      text.append(' ').append(1 + random.nextInt(1000)).append('\n');
    }
    return text.toString();
  }

  /** Reads a map, and finds the shortest ways from three towns. */
  static long roads() throws IOException {
    BufferedReader in = new BufferedReader(new StringReader(MAP));
    StringTokenizer line = new StringTokenizer(in.readLine());
    List<List<Road>> exits = new ArrayList<>();
    for (int towns = Integer.parseInt(line.nextToken()); towns > 0; towns--)
      exits.add(new ArrayList<>());
    for (int roads = Integer.parseInt(line.nextToken()); roads > 0; roads--) {
      line = new StringTokenizer(in.readLine());
      int from = Integer.parseInt(line.nextToken());
      int to = Integer.parseInt(line.nextToken());
      int length = Integer.parseInt(line.nextToken());
      exits.get(from).add(new Road(to, length));
      exits.get(to).add(new Road(from, length));
    }
    long checksum = 0;
    for (int start = 0; start < 3; start++) checksum += Arrays.hashCode(distances(exits, start));
    return checksum;
  }

  static long[] distances(List<List<Road>> exits, int start) {
    long[] best = new long[exits.size()];
    Arrays.fill(best, Long.MAX_VALUE);
    best[start] = 0;
    Queue<Visit> open = new PriorityQueue<>(Comparator.comparingLong(Visit::distance));
    for (Visit visit = new Visit(start, 0); visit != null; visit = open.poll()) {
      if (visit.distance() > best[visit.town()]) continue;
      for (Road road : exits.get(visit.town())) {
        long distance = visit.distance() + road.length();
        if (distance < best[road.to()]) {
          best[road.to()] = distance;
          open.add(new Visit(road.to(), distance));
        }
      }
    }
    return best;
  }

  /** A segment tree that adds to ranges and sums them, modulo a prime. */
  static final class Sums {
    static final long PRIME = 1_000_000_007;
    final long[] total;
    final long[] added;

    Sums(int size) {
      total = new long[4 * size];
      added = new long[4 * size];
    }

    void add(int node, int low, int high, int from, int to, long amount) {
      int overlap = Math.min(high, to) - Math.max(low, from);
      if (overlap <= 0) return;
      total[node] = (total[node] + amount * overlap) % PRIME;
      if (overlap == high - low) {
        added[node] = (added[node] + amount) % PRIME;
        return;
      }
      int middle = (low + high) / 2;
      add(2 * node, low, middle, from, to, amount);
      add(2 * node + 1, middle, high, from, to, amount);
    }

    long sum(int node, int low, int high, int from, int to) {
      int overlap = Math.min(high, to) - Math.max(low, from);
      if (overlap <= 0) return 0;
      if (overlap == high - low) return total[node];
      int middle = (low + high) / 2;
      long below = sum(2 * node, low, middle, from, to) + sum(2 * node + 1, middle, high, from, to);
      return (below + added[node] * overlap) % PRIME;
    }
  }

  static long ranges() {
    int size = 20_000;
    Random random = new Random(12);
    Sums sums = new Sums(size);
    StringBuilder answers = new StringBuilder();
    for (int query = 0; query < 15_000; query++) {
      int from = random.nextInt(size);
      int to = from + 1 + random.nextInt(size - from);
      if (random.nextBoolean()) sums.add(1, 0, size, from, to, random.nextInt(1_000_000));
      else answers.append(sums.sum(1, 0, size, from, to)).append('\n');
    }
    return answers.toString().hashCode();
  }

  /** Counts the changes of one letter that lead from the first word to each other one. */
  static long ladders() {
    Random random = new Random(13);
    Map<String, Integer> steps = new HashMap<>();
    char[] letters = new char[5];
    for (int i = 0; i < 5000; i++) {
      for (int at = 0; at < letters.length; at++) letters[at] = (char) ('a' + random.nextInt(7));
      steps.put(new String(letters), -1);
    }
    Deque<String> open = new ArrayDeque<>(List.of(new String(letters)));
    steps.put(open.peek(), 0);
    while (!open.isEmpty()) {
      String word = open.poll();
      for (int at = 0; at < word.length(); at++) {
        for (char letter = 'a'; letter < 'h'; letter++) {
          String next = word.substring(0, at) + letter + word.substring(at + 1);
          if (steps.getOrDefault(next, 0) < 0) {
            steps.put(next, steps.get(word) + 1);
            open.add(next);
          }
        }
      }
    }
    return steps.hashCode();
  }
}
