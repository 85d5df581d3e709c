package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Collectors as a setting, and what their threads mean for a guest's limits. */
class CollectorsTest {
  /** Replaces what a large array holds, and prints its own thread's CPU time. */
  static final class Churn {
    public static void main(String[] args) {
      Object[][] kept = new Object[400_000][];
      SplittableRandom random = new SplittableRandom(1);
      for (long i = Long.parseLong(args[0]); i > 0; i--)
        kept[random.nextInt(kept.length)] = new Object[] {new int[4], new int[4]};
      System.out.print(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    }
  }

  private static Settings.Builder settings(GarbageCollector collector, Limits.Builder limits) {
    return Settings.builder()
        .classPath(Guests.TEST_CLASSES)
        .limits(limits.heap(96 << 20).build())
        .collector(collector)
        .pauseGoal(Duration.ofMillis(20))
        .options("-XX:InitiatingHeapOccupancyPercent=0");
  }

  private static Result churn(long rounds, Settings.Builder settings) {
    return Guests.ENGINE.run(
        Program.mainClass(Churn.class.getName(), Long.toString(rounds)), settings.build());
  }

  @Test
  void theGuestIsChargedForTheCollectorsThreads() {
    List<String> log = new CopyOnWriteArrayList<>();
    Settings.Builder settings = settings(GarbageCollector.G1, Limits.builder());
    Result result = churn(3_000_000, settings.options("-Xlog:gc::none").log(log::add));
    assertEquals("Using G1", log.getFirst());
    // The thread's own clock even counts what the engine did on it, which is not charged.
    assertTrue(
        result.usage().cpuTime().toNanos() > Long.parseLong(result.stdout()), result.toString());
  }

  /** A collector thread that touched the block after its release would crash this JVM. */
  @ParameterizedTest
  @EnumSource(GarbageCollector.class)
  void aGuestCanBeKilledInAnyPhase(GarbageCollector collector) {
    for (int millis = 60; millis < 300; millis += 70) {
      Limits.Builder limits = Limits.builder().time(Duration.ofMillis(millis));
      assertInstanceOf(
          Outcome.Exceeded.class, churn(Long.MAX_VALUE, settings(collector, limits)).outcome());
    }
    Guests.assertNextGuestIsUntouched();
  }

  @Test
  void aDeterministicGuestNeedsSerial() {
    Settings.builder().deterministic(1).collector(GarbageCollector.SERIAL).build();
    for (Settings.Builder g1 :
        List.of(
            Settings.builder().collector(GarbageCollector.G1),
            Settings.builder().options("-XX:+UseG1GC")))
      assertEquals(
          "A deterministic guest needs the Serial collector, not G1",
          assertThrows(IllegalArgumentException.class, g1.deterministic(1)::build).getMessage());
  }

  @Test
  void twoCollectorsAreRefusedButForTheHalvesOfCms() {
    Settings.builder().options("-XX:+UseParNewGC", "-XX:+UseConcMarkSweepGC").build();
    Settings.Builder both = Settings.builder().options("-XX:+UseG1GC", "-XX:+UseSerialGC");
    String message = assertThrows(IllegalArgumentException.class, both::build).getMessage();
    assertEquals("more than one collector is chosen: -XX:+UseSerialGC -XX:+UseG1GC", message);
  }
}
