// input: 1500 1500; 1500 x 1500:...##
import java.io.*;
import java.util.*;

/** Breadth-first search of a grid, with a queue of small arrays. */
public class Islands {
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
    int rows = next(), columns = next();
    char[][] grid = new char[rows][];
    for (int i = 0; i < rows; i++) grid[i] = word().toCharArray();
    int[] down = {1, -1, 0, 0}, right = {0, 0, 1, -1};
    int islands = 0, largest = 0;
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        if (grid[i][j] != '.') continue;
        islands++;
        int size = 0;
        Queue<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {i, j});
        grid[i][j] = 'x';
        while (!queue.isEmpty()) {
          int[] at = queue.poll();
          size++;
          for (int d = 0; d < 4; d++) {
            int y = at[0] + down[d], x = at[1] + right[d];
            if (y < 0 || x < 0 || y >= rows || x >= columns || grid[y][x] != '.') continue;
            grid[y][x] = 'x';
            queue.add(new int[] {y, x});
          }
        }
        largest = Math.max(largest, size);
      }
    }
    System.out.println(islands + " " + largest);
  }
}
