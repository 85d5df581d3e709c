// input: 2000 100000; 2000 x 1..500 1..1000000
import java.util.*;

/** Dynamic programming over one array. */
public class Knapsack {
  public static void main(String[] args) throws Exception {
    Scanner in = new Scanner(System.in);
    int items = in.nextInt(), capacity = in.nextInt();
    long[] best = new long[capacity + 1];
    for (int i = 0; i < items; i++) {
      int weight = in.nextInt(), value = in.nextInt();
      for (int room = capacity; room >= weight; room--)
        best[room] = Math.max(best[room], best[room - weight] + value);
    }
    System.out.println(best[capacity]);
  }
}
