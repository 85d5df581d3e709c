package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fuel, deterministic runs and tasks. */
class FuelTest {
  private static final long PLENTY = 1L << 40;

  /** The guest's static method of this name. */
  public interface Counting {
    void count(Runnable host);
  }

  private static Settings limited(long fuel) {
    return Guests.programs(Limits.builder().fuel(fuel)).build();
  }

  private static Settings seeded(long seed) {
    return Guests.programs(Limits.builder().heap(32 << 20).cpu(Limits.FOREVER))
        .deterministic(seed)
        .build();
  }

  private static Result run(IsolateFactory factory, Settings settings, String... arguments) {
    return factory.run(Program.mainClass("Fuelled", arguments), settings);
  }

  private static long fuelOf(String... arguments) {
    return run(Guests.ENGINE, limited(PLENTY), arguments).fuel().orElseThrow();
  }

  private static String transcript(IsolateFactory factory, long seed, String program) {
    Result result = run(factory, seeded(seed), program);
    assertTrue(result.succeeded(), result::toString);
    return result.stdout() + " " + result.fuel().orElseThrow();
  }

  @Test
  void aBytecodeCostsOneAndArraysCostByLength() {
    assertEquals(9 * 2_000_000, fuelOf("loop", "3000000") - fuelOf("loop", "1000000"));
    assertEquals(3 * 80_000 / 8, fuelOf("copy", "180000") - fuelOf("copy", "100000"));
    Result uncounted = run(Guests.ENGINE, Guests.programs(Limits.builder()).build(), "loop", "1");
    assertEquals(OptionalLong.empty(), uncounted.fuel());
  }

  @Test
  void theLimitIsExact() {
    long needed = fuelOf("loop", "100000");
    assertTrue(run(Guests.ENGINE, limited(needed), "loop", "100000").succeeded());
    for (long limit : List.of(needed - 1, needed / 2, 1L)) {
      Result result = run(Guests.ENGINE, limited(limit), "loop", "100000");
      assertEquals(new Outcome.Exceeded(Outcome.Limit.FUEL), result.outcome());
      assertEquals(OptionalLong.of(limit), result.fuel());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mixed", "race", "zips"})
  void aRunIsTheSameColdAndWarm(String program) {
    String first = transcript(Guests.ENGINE, 7, program);
    List<String> beside =
        IntStream.range(0, 4)
            .parallel()
            .mapToObj(_ -> transcript(Guests.ENGINE, 7, program))
            .distinct()
            .toList();
    assertEquals(List.of(first), beside);
    assertNotEquals(first, transcript(Guests.ENGINE, 8, program));
  }

  /** Each engine here boots a JDK of its own. */
  @Test
  void aRunIsTheSameInEveryMode() {
    String expected = transcript(Guests.ENGINE, 7, "mixed") + transcript(Guests.ENGINE, 7, "race");
    try (Engine other = Engine.builder().mode(Engine.Mode.INTERPRET).noCache().build()) {
      assertEquals(expected, transcript(other, 7, "mixed") + transcript(other, 7, "race"));
    }
  }

  @Tag("long")
  @Test
  void aRaceHasOneResultInAThousandRuns() {
    String expected = transcript(Guests.ENGINE, 7, "race");
    for (Engine.Mode mode : Engine.Mode.values()) {
      try (Engine shared = Engine.builder().mode(mode).build();
          Engine dedicated = Engine.builder().mode(mode).dedicated(true).build()) {
        assertEquals(expected, transcript(dedicated, 7, "race"), mode::name);
        IntStream.range(0, 250)
            .parallel()
            .forEach(_ -> assertEquals(expected, transcript(shared, 7, "race"), mode::name));
      }
    }
  }

  @Test
  void someSeedLosesAnUpdateAndDoesSoAgain() {
    long seed =
        LongStream.range(0, 20)
            .filter(each -> !transcript(Guests.ENGINE, each, "counter").startsWith("2000 "))
            .findFirst()
            .orElseThrow();
    assertEquals(
        transcript(Guests.ENGINE, seed, "counter"), transcript(Guests.ENGINE, seed, "counter"));
  }

  @Test
  void theInterpreterDropsAnUnusedLocalAsCompiledCodeDoes() {
    assertEquals("true", run(Guests.ENGINE, seeded(0), "unused").stdout());
  }

  @Test
  void sleepingTakesNoTime() {
    assertEquals("72", run(Guests.ENGINE, seeded(0), "sleep").stdout());
  }

  @Test
  void whatWouldBreakTheCountIsRefused() {
    Settings.Builder networked =
        seeded(0).toBuilder().grants(Grants.none().allowNet("127.0.0.1:0"));
    assertThrows(IllegalArgumentException.class, networked::build);
    assertThrows(
        IllegalArgumentException.class, limited(PLENTY).toBuilder().swappable(true)::build);
    try (Snapshot uncounted =
        Guests.ENGINE.preload(Guests.programs(Limits.builder()).build(), "Fuelled")) {
      assertThrows(IllegalArgumentException.class, () -> run(uncounted, seeded(0), "counter"));
    }
  }

  @Test
  void copiesOfASnapshotAgree() {
    try (Snapshot snapshot = Guests.ENGINE.preload(seeded(0), "Fuelled")) {
      assertEquals(transcript(snapshot, 3, "race"), transcript(snapshot, 3, "race"));
    }
  }

  @Test
  void aTaskGoesOnWhereItStopped() {
    try (Isolate isolate = Guests.ENGINE.open(seeded(0))) {
      Counting guest = isolate.statics(Counting.class, "Fuelled");
      guest.count(() -> {});
      AtomicReference<Task> task = new AtomicReference<>();
      task.set(isolate.task(() -> guest.count(() -> task.get().pause())));
      List<Task.State> states = new ArrayList<>();
      do {
        long before = isolate.fuel().orElseThrow();
        states.add(task.get().resume(5000));
        assertTrue(isolate.fuel().orElseThrow() - before < 5100);
      } while (states.getLast() != Task.State.FINISHED);
      // A thousand steps cost 9,000 units.
      assertEquals(
          "[OUT_OF_FUEL, PAUSED, OUT_OF_FUEL, PAUSED, OUT_OF_FUEL, PAUSED, FINISHED]",
          states.toString());
    }
  }

  /** Its guest calls {@link Task#pause} three times. */
  private static Task pausing(Isolate isolate) {
    Counting guest = isolate.statics(Counting.class, "Fuelled");
    Task[] task = new Task[1];
    return task[0] = isolate.task(() -> guest.count(() -> task[0].pause()));
  }

  @Test
  void anyThreadCanResumeATask() throws Exception {
    try (Isolate isolate = Guests.ENGINE.open(seeded(0))) {
      Task task = pausing(isolate);
      for (Thread.Builder kind :
          List.of(Thread.ofPlatform(), Thread.ofVirtual(), Thread.ofPlatform())) {
        FutureTask<Task.State> turn = new FutureTask<>(() -> task.resume(PLENTY));
        kind.start(turn);
        assertEquals(Task.State.PAUSED, turn.get());
      }
      assertEquals(Task.State.FINISHED, task.resume(PLENTY));
    }
  }

  @Test
  void anInterruptDuringATurnKillsAndIsKept() {
    try (Isolate isolate = Guests.ENGINE.open(seeded(0))) {
      Counting guest = isolate.statics(Counting.class, "Fuelled");
      Thread resumer = Thread.currentThread();
      Task task = isolate.task(() -> guest.count(resumer::interrupt));
      assertThrows(IsolateEndedException.class, () -> task.resume(PLENTY));
      assertTrue(Thread.interrupted());
    }
  }

  @Test
  void theLimitOnCpuTimeBindsATask() {
    Limits.Builder limits = Limits.builder().cpu(Duration.ofMillis(200));
    try (Isolate isolate = Guests.ENGINE.open(Guests.programs(limits).deterministic(0).build())) {
      Task task = isolate.task(isolate.statics(Runnable.class, "Fuelled"));
      IsolateEndedException ended =
          assertThrows(
              IsolateEndedException.class,
              () -> {
                while (true) task.resume(100_000);
              });
      assertEquals(new Outcome.Exceeded(Outcome.Limit.CPU), ended.outcome());
    }
  }

  @Test
  void aChargeComesOffLaterPortionsAndAPausedTaskCanBeKilled() {
    try (Isolate isolate = Guests.ENGINE.open(seeded(0))) {
      Counting guest = isolate.statics(Counting.class, "Fuelled");
      guest.count(() -> {});
      AtomicReference<Task> task = new AtomicReference<>();
      task.set(isolate.task(() -> guest.count(() -> task.get().charge(1_000_000))));
      assertEquals(Task.State.OUT_OF_FUEL, task.get().resume(100_000));
      long spent = isolate.fuel().orElseThrow();
      assertEquals(Task.State.OUT_OF_FUEL, task.get().resume(100_000));
      assertEquals(spent, isolate.fuel().orElseThrow());
      assertTrue(task.get().fuelLeft() < -800_000);
      isolate.kill();
      assertThrows(IsolateEndedException.class, () -> task.get().resume(100_000));
    }
  }
}
