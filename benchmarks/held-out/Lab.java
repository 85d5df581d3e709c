import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.*;

/** The kind of programs that courses set: images, simulations, caches and small interpreters. */
public final class Lab {
  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "blur",
            Lab::blur,
            "rays",
            Lab::rays,
            "cache",
            Lab::cache,
            "sudoku",
            Lab::sudoku,
            "huffman",
            Lab::huffman,
            "ledger",
            Lab::ledger,
            "elimination",
            Lab::elimination));
  }

  static long blur() {
    int width = 500, height = 400;
    int[] pixels = new Random(4).ints(width * height).toArray(), blurred = new int[pixels.length];
    for (int y = 1; y < height - 1; y++) {
      for (int x = 1; x < width - 1; x++) {
        int red = 0, green = 0, blue = 0;
        for (int dy = -1; dy <= 1; dy++) {
          for (int dx = -1; dx <= 1; dx++) {
            int pixel = pixels[(y + dy) * width + x + dx];
            red += pixel >> 16 & 255;
            green += pixel >> 8 & 255;
            blue += pixel & 255;
          }
        }
        blurred[y * width + x] = red / 9 << 16 | green / 9 << 8 | blue / 9;
      }
    }
    return Arrays.hashCode(blurred);
  }

  record Vec(double x, double y, double z) {
    Vec plus(Vec v) {
      return new Vec(x + v.x, y + v.y, z + v.z);
    }

    Vec times(double factor) {
      return new Vec(x * factor, y * factor, z * factor);
    }

    double dot(Vec v) {
      return x * v.x + y * v.y + z * v.z;
    }

    Vec unit() {
      return times(1 / Math.sqrt(dot(this)));
    }
  }

  record Ball(Vec centre, double radius) {
    OptionalDouble hit(Vec origin, Vec direction) {
      Vec offset = centre.plus(origin.times(-1));
      double along = offset.dot(direction),
          square = radius * radius - offset.dot(offset) + along * along;
      return square < 0 || along < 1e-6
          ? OptionalDouble.empty()
          : OptionalDouble.of(along - Math.sqrt(square));
    }
  }

  static double trace(List<Ball> balls, Vec origin, Vec direction, int bounces) {
    Ball nearest = null;
    double distance = 1e9;
    for (Ball ball : balls) {
      OptionalDouble hit = ball.hit(origin, direction);
      if (hit.isPresent() && hit.getAsDouble() < distance) {
        nearest = ball;
        distance = hit.getAsDouble();
      }
    }
    if (nearest == null || bounces == 0) return Math.abs(direction.y());
    Vec point = origin.plus(direction.times(distance)),
        normal = point.plus(nearest.centre().times(-1)).unit();
    return 0.8
        * trace(
            balls, point, direction.plus(normal.times(-2 * normal.dot(direction))), bounces - 1);
  }

  static long rays() {
    List<Ball> balls = new ArrayList<>();
    for (int i = 0; i < 12; i++)
      balls.add(new Ball(new Vec(i % 4 * 2 - 3, i / 4 * 2 - 2, 7 + i % 3), 0.9));
    double light = 0;
    for (int y = -120; y < 120; y++)
      for (int x = -160; x < 160; x++)
        light += trace(balls, new Vec(0, 0, 0), new Vec(x / 300.0, y / 300.0, 1).unit(), 3);
    return (long) (light * 1000);
  }

  static long cache() {
    Map<Integer, String> recent =
        new LinkedHashMap<>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) {
            return size() > 2000;
          }
        };
    ConcurrentMap<String, Integer> misses = new ConcurrentHashMap<>();
    ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    SplittableRandom random = new SplittableRandom(5);
    for (int i = 0; i < 150_000; i++) {
      int key = random.nextInt(1 + random.nextInt(6000));
      lock.writeLock().lock();
      try {
        if (recent.get(key) == null) {
          recent.put(key, "page" + key);
          misses.compute(recent.get(key), (page, count) -> count == null ? 1 : count + 1);
        }
      } finally {
        lock.writeLock().unlock();
      }
    }
    return misses.hashCode();
  }

  static boolean fits(int[][] board, int row, int column, int digit) {
    for (int i = 0; i < 9; i++)
      if (board[row][i] == digit
          || board[i][column] == digit
          || board[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3] == digit) return false;
    return true;
  }

  static boolean solve(int[][] board, int cell) {
    if (cell == 81) return true;
    int row = cell / 9, column = cell % 9;
    if (board[row][column] != 0) return solve(board, cell + 1);
    for (int digit = 1; digit <= 9; digit++) {
      if (!fits(board, row, column, digit)) continue;
      board[row][column] = digit;
      if (solve(board, cell + 1)) return true;
      board[row][column] = 0;
    }
    return false;
  }

  static long sudoku() {
    long hash = 0;
    for (int seed = 0; seed < 30; seed++) {
      int[][] board = new int[9][9];
      for (int i = 0; i < 9; i++) board[(i * 4 + seed) % 9][i] = (i + seed) % 9 + 1;
      solve(board, 0);
      hash = hash * 31 + Arrays.deepHashCode(board);
    }
    return hash;
  }

  record Tree(int weight, char symbol, Tree left, Tree right) {
    void collect(String code, Map<Character, String> codes) {
      if (left == null) {
        codes.put(symbol, code);
      } else {
        left.collect(code + '0', codes);
        right.collect(code + '1', codes);
      }
    }
  }

  static long huffman() {
    Random random = new Random(6);
    StringBuilder text = new StringBuilder(),
        bits = new StringBuilder(),
        decoded = new StringBuilder();
    Map<Character, Integer> counts = new TreeMap<>();
    for (int i = 0; i < 60_000; i++)
      text.append((char) ('a' + random.nextInt(1 + random.nextInt(26))));
    for (char c : text.toString().toCharArray()) counts.merge(c, 1, Integer::sum);
    PriorityQueue<Tree> trees = new PriorityQueue<>(Comparator.comparingInt(Tree::weight));
    counts.forEach((symbol, count) -> trees.add(new Tree(count, symbol, null, null)));
    while (trees.size() > 1) {
      Tree a = trees.poll(), b = trees.poll();
      trees.add(new Tree(a.weight() + b.weight(), ' ', a, b));
    }
    Map<Character, String> codes = new HashMap<>();
    Tree root = trees.poll(), at = root;
    root.collect("", codes);
    text.chars().forEach(c -> bits.append(codes.get((char) c)));
    for (int i = 0; i < bits.length(); i++) {
      at = bits.charAt(i) == '0' ? at.left() : at.right();
      if (at.left() != null) continue;
      decoded.append(at.symbol());
      at = root;
    }
    return decoded.toString().hashCode() + bits.length();
  }

  enum Category {
    FOOD,
    RENT,
    TRAVEL,
    BOOKS
  }

  record Payment(String payer, Category category, long cents, Optional<String> note) {}

  static long ledger() {
    List<Payment> payments =
        IntStream.range(0, 60_000)
            .mapToObj(
                i ->
                    new Payment(
                        "payer" + i * 7 % 300,
                        Category.values()[i % 4],
                        i * 37L % 9000,
                        i % 5 == 0 ? Optional.of("late") : Optional.empty()))
            .toList();
    Map<Category, Map<String, Long>> totals =
        payments.stream()
            .filter(payment -> payment.note().isEmpty())
            .collect(
                Collectors.groupingBy(
                    Payment::category,
                    TreeMap::new,
                    Collectors.toMap(Payment::payer, Payment::cents, Long::sum)));
    return totals.values().stream()
        .flatMap(byPayer -> byPayer.entrySet().stream())
        .sorted(Map.Entry.comparingByValue())
        .mapToLong(Map.Entry::getValue)
        .reduce(0, (a, b) -> a * 31 + b);
  }

  static long elimination() {
    int size = 250;
    Random random = new Random(7);
    double[][] rows = new double[size][size + 1];
    for (double[] row : rows) for (int j = 0; j <= size; j++) row[j] = random.nextDouble();
    for (int pivot = 0; pivot < size; pivot++) {
      for (int i = 0; i < size; i++) {
        if (i == pivot) continue;
        double factor = rows[i][pivot] / rows[pivot][pivot];
        for (int j = pivot; j <= size; j++) rows[i][j] -= factor * rows[pivot][j];
      }
    }
    return Arrays.deepHashCode(rows);
  }
}
