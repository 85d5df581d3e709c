// input: 300000; 300000 x 1..1000000000 1..1000000
import java.io.*;
import java.util.*;

/** Sorts intervals, and assigns rooms with a heap. */
public class Rooms {
  static BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
  static StringTokenizer tokens = new StringTokenizer("");

  static String word() throws IOException {
    while (!tokens.hasMoreTokens()) tokens = new StringTokenizer(reader.readLine());
    return tokens.nextToken();
  }

  static int next() throws IOException {
    return Integer.parseInt(word());
  }

  public static void main(String[] args) throws Exception {
    int[][] stays = new int[next()][];
    for (int i = 0; i < stays.length; i++) {
      String[] parts = reader.readLine().split(" ");
      int from = Integer.parseInt(parts[0]);
      stays[i] = new int[] {from, from + Integer.parseInt(parts[1]), i};
    }
    Arrays.sort(stays, (a, b) -> a[0] - b[0]);
    PriorityQueue<int[]> busy = new PriorityQueue<>(Comparator.comparingInt(room -> room[0]));
    int[] rooms = new int[stays.length];
    for (int[] stay : stays) {
      rooms[stay[2]] =
          !busy.isEmpty() && busy.peek()[0] < stay[0] ? busy.poll()[1] : busy.size() + 1;
      busy.add(new int[] {stay[1], rooms[stay[2]]});
    }
    System.out.println(
        Arrays.stream(rooms)
            .mapToObj(String::valueOf)
            .collect(java.util.stream.Collectors.joining(" ")));
  }
}
