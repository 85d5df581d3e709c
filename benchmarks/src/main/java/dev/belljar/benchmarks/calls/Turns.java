package dev.belljar.benchmarks.calls;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.Task;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The command behind {@code ./bench turns}. */
@Command(
    name = "turns",
    description =
        "Times the step from one paused guest to the next, among 100 that do next to nothing in their turns.")
public final class Turns implements Callable<Integer> {
  private static final int BOTS = 100;
  private static final int ROUNDS = 4000;
  private static final long FUEL_PER_TURN = 100;

  /** What the guest implements. */
  public interface Bot {
    void play(Runnable endTurn, boolean isPolite);
  }

  /** Runs in the guest. */
  public static final class Guest implements Bot {
    @Override
    public void play(Runnable endTurn, boolean isPolite) {
      while (true) if (isPolite) endTurn.run();
    }
  }

  @Override
  public Integer call() throws URISyntaxException {
    Path classes = Path.of(Guest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Limits limits =
        Limits.builder().heap(16 << 20).cpu(Limits.FOREVER).time(Limits.FOREVER).build();
    Settings settings =
        Settings.builder().classPath(classes).limits(limits).deterministic(0).build();
    for (boolean isPolite : new boolean[] {true, false}) {
      try (Engine engine = Engine.create()) {
        Task[] tasks = new Task[BOTS];
        for (int i = 0; i < BOTS; i++) start(tasks, i, engine.open(settings), isPolite);
        System.out.printf(
            "A turn that %s takes %.1f microseconds.%n",
            isPolite ? "ends in a callback" : "runs out of fuel", meanTurn(tasks) / 1e3);
      }
    }
    return 0;
  }

  private static void start(Task[] tasks, int index, Isolate isolate, boolean isPolite) {
    Bot bot = isolate.instantiate(Bot.class, Guest.class.getName());
    tasks[index] = isolate.task(() -> bot.play(() -> tasks[index].pause(), isPolite));
    tasks[index].resume(1_000_000);
  }

  /** Nanoseconds, in the later half of the rounds. */
  private static double meanTurn(Task[] tasks) {
    long[] rounds = new long[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      long start = System.nanoTime();
      for (Task task : tasks) task.resume(FUEL_PER_TURN);
      rounds[i] = System.nanoTime() - start;
    }
    return Arrays.stream(rounds, ROUNDS / 2, ROUNDS).average().orElseThrow() / BOTS;
  }
}
