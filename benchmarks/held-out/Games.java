import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A bot, a simulation and a game loop. */
public final class Games {
  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "fourinarow", Games::fourInARow,
            "flock", Games::flock,
            "arena", () -> new Arena().play()));
  }

  static long fourInARow() {
    Board board = new Board();
    return board.search(7, -1000, 1000, 1) * 1_000_000L + board.positions;
  }

  /** Four in a row, searched with alpha-beta pruning. */
  static final class Board {
    static final int[][] DIRECTIONS = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    static final int[] COLUMNS = {3, 2, 4, 1, 5, 0, 6};
    final int[][] cells = new int[7][6];
    final int[] heights = new int[7];
    int positions;

    int search(int depth, int alpha, int beta, int player) {
      positions++;
      if (depth == 0) return player * balance();
      for (int column : COLUMNS) {
        if (heights[column] == 6) continue;
        int row = heights[column]++;
        cells[column][row] = player;
        int score = wins(column, row) ? 900 + depth : -search(depth - 1, -beta, -alpha, -player);
        cells[column][--heights[column]] = 0;
        alpha = Math.max(alpha, score);
        if (alpha >= beta) break;
      }
      return alpha;
    }

    boolean wins(int column, int row) {
      for (int[] step : DIRECTIONS)
        if (run(column, row, step[0], step[1]) + run(column, row, -step[0], -step[1]) > 4)
          return true;
      return false;
    }

    int run(int column, int row, int right, int up) {
      int length = 0;
      for (int x = column, y = row; x >= 0 && x < 7 && y >= 0 && y < 6; x += right, y += up) {
        if (cells[x][y] != cells[column][row]) break;
        length++;
      }
      return length;
    }

    int balance() {
      int balance = 0;
      for (int x = 0; x < 7; x++)
        for (int y = 0; y < heights[x]; y++)
          for (int[] step : DIRECTIONS)
            balance += cells[x][y] * (run(x, y, step[0], step[1]) * 3 - Math.abs(x - 3));
      return balance;
    }
  }

  record Vector(double x, double y) {
    static final Vector ZERO = new Vector(0, 0);

    Vector plus(Vector other) {
      return new Vector(x + other.x, y + other.y);
    }

    Vector minus(Vector other) {
      return new Vector(x - other.x, y - other.y);
    }

    Vector times(double factor) {
      return new Vector(x * factor, y * factor);
    }

    double length() {
      return Math.sqrt(x * x + y * y);
    }
  }

  record Bird(Vector place, Vector speed) {
    Bird fly(List<Bird> flock) {
      Vector pull = Vector.ZERO;
      for (Bird other : flock) {
        Vector gap = other.place.minus(place);
        double distance = gap.length();
        if (other == this || distance > 40) continue;
        pull = pull.plus(gap.times(distance < 8 ? -0.05 : 0.001)).plus(other.speed.times(0.01));
      }
      Vector wanted = speed.plus(pull);
      return new Bird(place.plus(speed), wanted.times(2 / Math.max(2, wanted.length())));
    }
  }

  static long flock() {
    Random random = new Random(21);
    List<Bird> flock = new ArrayList<>();
    for (int i = 0; i < 200; i++)
      flock.add(new Bird(new Vector(random.nextInt(300), random.nextInt(300)), Vector.ZERO));
    for (int frame = 0; frame < 30; frame++) {
      List<Bird> next = new ArrayList<>();
      for (Bird bird : flock) next.add(bird.fly(flock));
      flock = next;
    }
    return flock.stream().mapToLong(bird -> Math.round(bird.place().length() * 1000)).sum();
  }

  enum Event {
    HIT,
    HEALED,
    FELL
  }

  interface Skill {
    void use(Fighter user, Arena arena);
  }

  record Strike(int damage) implements Skill {
    @Override
    public void use(Fighter user, Arena arena) {
      arena.anyone().hurt(damage + user.level, arena);
    }
  }

  record Sometimes(int percent, Skill skill) implements Skill {
    @Override
    public void use(Fighter user, Arena arena) {
      if (arena.dice.nextInt(100) < percent) skill.use(user, arena);
    }
  }

  static class Fighter {
    final List<Skill> skills;
    int health = 100;
    int level;

    Fighter(Skill... skills) {
      this.skills = List.of(skills);
    }

    void hurt(int damage, Arena arena) {
      health -= damage;
      arena.announce(health > 0 ? Event.HIT : Event.FELL, this);
    }
  }

  static final class Knight extends Fighter {
    Knight() {
      super(new Strike(6), new Sometimes(20, (user, arena) -> user.level++));
    }

    @Override
    void hurt(int damage, Arena arena) {
      super.hurt(damage / 2, arena);
    }
  }

  static final class Arena {
    final Random dice = new Random(22);
    final List<Fighter> fighters = new ArrayList<>();
    final Map<Event, List<Consumer<Fighter>>> listeners = new EnumMap<>(Event.class);
    long score;

    long play() {
      on(Event.HIT, fighter -> score += fighter.health);
      on(Event.HEALED, fighter -> fighter.health = Math.min(100, fighter.health + 25));
      on(Event.HEALED, fighter -> score++);
      on(Event.FELL, fighter -> score = score * 3 + fighter.level);
      for (int turn = 0; turn < 500; turn++) {
        while (fighters.size() < 200) fighters.add(recruit());
        for (Fighter fighter : fighters) fighter.skills.forEach(skill -> skill.use(fighter, this));
        fighters.removeIf(fighter -> fighter.health <= 0);
      }
      return score;
    }

    Fighter recruit() {
      return switch (dice.nextInt(3)) {
        case 0 -> new Knight();
        case 1 -> new Fighter(new Strike(4), new Sometimes(30, new Strike(20)));
        default -> new Fighter((user, arena) -> announce(Event.HEALED, anyone()));
      };
    }

    Fighter anyone() {
      return fighters.get(dice.nextInt(fighters.size()));
    }

    void on(Event event, Consumer<Fighter> listener) {
      listeners.computeIfAbsent(event, unused -> new ArrayList<>()).add(listener);
    }

    void announce(Event event, Fighter fighter) {
      for (Consumer<Fighter> listener : listeners.get(event)) listener.accept(fighter);
    }
  }
}
