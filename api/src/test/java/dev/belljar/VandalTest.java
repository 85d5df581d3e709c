package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A guest that writes random bytes over its own memory may end in any way, but harms nobody else.
 */
class VandalTest {
  @Test
  void aFewSeeds() {
    vandalize(0, 100);
  }

  @Test
  @Tag("long")
  void tenThousandSeeds() {
    vandalize(Integer.getInteger("vandal.first", 0), Integer.getInteger("vandal.count", 10_000));
  }

  /** Holds data in a neighbouring isolate. */
  interface Keeper {
    long checksum();
  }

  static final class Neighbour implements Keeper {
    private final long[] data = new Random(1).longs(100_000).toArray();

    @Override
    public long checksum() {
      return Arrays.hashCode(data);
    }
  }

  private static void vandalize(int first, int count) {
    Settings settings =
        Guests.programs(
                Limits.builder()
                    .heap(16 << 20)
                    .cpu(Duration.ofMillis(200))
                    .time(Duration.ofMillis(500))
                    .output(1 << 20))
            .build();
    Map<String, Integer> outcomes = new TreeMap<>();
    try (Isolate isolate =
            Guests.ENGINE.open(Settings.builder().classPath(Guests.TEST_CLASSES).build());
        Snapshot vandals = Guests.ENGINE.preload(settings, "Vandal")) {
      Keeper neighbour = isolate.instantiate(Keeper.class, Neighbour.class.getName());
      long expected = new Neighbour().checksum();
      for (int seed = first; seed < first + count; seed++) {
        IsolateFactory factory = seed % 2 == 0 ? Guests.ENGINE : vandals;
        // Concurrent cycles follow each other, so that the guest writes while the heap is read.
        Settings own =
            settings.toBuilder()
                .collector(GarbageCollector.values()[seed % GarbageCollector.values().length])
                .options(
                    "-Xmn512k",
                    "-XX:InitiatingHeapOccupancyPercent=0",
                    "-XX:ConcGCThreads=" + seed % 3)
                .build();
        Outcome outcome =
            factory.run(Program.mainClass("Vandal", Integer.toString(seed)), own).outcome();
        outcomes.merge(outcome.getClass().getSimpleName(), 1, Integer::sum);
        // The host's heap and stack are shared, so running out of either is harm.
        if (outcome instanceof Outcome.Crashed crash
            && crash.cause() instanceof VirtualMachineError error)
          throw new AssertionError("seed " + seed, error);
        assertEquals(expected, neighbour.checksum(), "seed " + seed);
        if (seed % 25 == 0) Guests.assertNextGuestIsUntouched();
      }
    }
    Guests.assertNextGuestIsUntouched();
    System.out.println("Vandals: " + outcomes);
    assertTrue(outcomes.containsKey("Crashed"), outcomes.toString());
  }
}
