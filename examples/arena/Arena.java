import dev.belljar.Compilation;
import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.Task;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A match of 100 bots, played twice. The argument is this file's folder. */
public final class Arena {
  private static final List<String> KINDS = List.of("Thinker", "Wanderer", "Spinner");
  private static final int BOTS = 100;
  private static final int ROUNDS = 50;
  private static final long FUEL_PER_TURN = 20_000;

  /** A bot's one call lasts for the whole match, so fuel is what bounds it. */
  private static final Limits LIMITS =
      Limits.builder().heap(16 << 20).cpu(Limits.FOREVER).time(Limits.FOREVER).build();

  private final int[] coins;

  private Arena(long seed) {
    coins = new Random(seed).ints(10_000, 0, 10).toArray();
  }

  public static void main(String[] args) {
    List<Path> sources = List.of(Path.of(args[0], "Bot.java"), Path.of(args[0], "bots"));
    try (Engine engine = Engine.create();
        Compilation bots = engine.compile(sources, Settings.of(Limits.none()))) {
      Map<String, Integer> scores = new Arena(42).play(engine, bots.classes(), 42);
      Map<String, Integer> replay = new Arena(42).play(engine, bots.classes(), 42);
      System.out.println(
          "Thinkers beat wanderers: " + (scores.get("Thinker") > scores.get("Wanderer")));
      System.out.println("Coins of the spinners: " + scores.get("Spinner"));
      System.out.println("The replay agrees: " + scores.equals(replay));
    }
  }

  private Map<String, Integer> play(Engine engine, Path classes, long seed) {
    List<Player> players = new ArrayList<>();
    for (int i = 0; i < BOTS; i++) {
      Settings settings =
          Settings.builder().classPath(classes).limits(LIMITS).deterministic(seed + i).build();
      players.add(new Player(engine.open(settings), KINDS.get(i % KINDS.size()), i * 100));
    }
    for (int round = 0; round < ROUNDS; round++)
      for (Player player : players) player.task.resume(FUEL_PER_TURN);
    Map<String, Integer> scores = new TreeMap<>();
    for (Player player : players) {
      scores.merge(player.kind, player.score, Integer::sum);
      player.isolate.close();
    }
    return scores;
  }

  private final class Player implements Bot.Ring {
    final Isolate isolate;
    final String kind;
    final Task task;
    int position;
    int score;

    Player(Isolate isolate, String kind, int position) {
      this.isolate = isolate;
      this.kind = kind;
      this.position = position;
      task = isolate.task(() -> isolate.instantiate(Bot.class, kind).play(this));
    }

    @Override
    public int coinsAt(int offset) {
      task.charge(100);
      return coins[Math.floorMod(position + offset, coins.length)];
    }

    @Override
    public long fuelLeft() {
      return task.fuelLeft();
    }

    @Override
    public void move(int offset) {
      position = Math.floorMod(position + Math.clamp(offset, -10, 10), coins.length);
      score += coins[position];
      coins[position] = 0;
      task.pause();
    }
  }
}
