import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;

/** A short job: finds the shortest way through a random maze. */
public final class Maze {
  static final int SEED = 0;
  static final int SIZE = 24;

  record Cell(int x, int y) {
    List<Cell> neighbours() {
      return List.of(
          new Cell(x + 1, y), new Cell(x, y + 1), new Cell(x - 1, y), new Cell(x, y - 1));
    }
  }

  public static void main(String[] args) {
    Random random = new Random(SEED);
    boolean[][] open = new boolean[SIZE][SIZE];
    for (int x = 1; x < SIZE - 1; x++)
      for (int y = 1; y < SIZE - 1; y++) open[x][y] = x == 1 || random.nextInt(5) > 0;
    Map<Cell, Integer> distances = new HashMap<>(Map.of(new Cell(1, 1), 0));
    Queue<Cell> queue = new LinkedList<>(distances.keySet());
    for (Cell cell; (cell = queue.poll()) != null; )
      for (Cell next : cell.neighbours())
        if (open[next.x][next.y] && distances.putIfAbsent(next, distances.get(cell) + 1) == null)
          queue.add(next);
    System.out.printf(
        "%d cells, %d steps%n",
        distances.size(), distances.getOrDefault(new Cell(SIZE - 2, SIZE - 2), -1));
  }
}
