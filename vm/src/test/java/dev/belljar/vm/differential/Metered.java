package dev.belljar.vm.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.snapshot.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Runs each program deterministically: interpreted, then compiled on a shared engine, cold and
 * warm, and on a dedicated one. All must spend the same fuel.
 */
final class Metered implements Subject {
  /** Counting makes the interpreter slow, so long programs are cut short. */
  private static final long LIMIT = 100_000_000;

  private record Started(Engine engine, Snapshot snapshot) implements AutoCloseable {
    static Started of(ExecutionMode mode, boolean dedicated) {
      Engine engine = Engines.create(new EngineOptions(mode, false, dedicated).withMetering());
      return new Started(engine, Snapshot.load(engine, Booted.Metered.IMAGE));
    }

    @Override
    public void close() {
      snapshot.close();
      engine.close();
    }
  }

  private final Started interpreting = Started.of(ExecutionMode.INTERPRET, false);
  private final Started compiling = Started.of(ExecutionMode.COMPILE_EARLY, false);

  @Override
  public List<Run> run(Launch launch) throws InterruptedException {
    List<String> flags = new ArrayList<>(launch.flags());
    flags.add("--max-fuel=" + LIMIT);
    IsolateOptions options =
        JavaFlags.parse(new Launch(flags, launch.classPath(), launch.mainClass()));
    List<Run> runs = new ArrayList<>();
    List<Long> counts = new ArrayList<>();
    // Options that change the boot would need an engine each.
    if (!interpreting.snapshot().supports(options)) return runs;
    try (Started dedicated = Started.of(ExecutionMode.MIXED, true)) {
      for (Started each : List.of(interpreting, compiling, compiling, dedicated)) {
        try (Guest guest =
            Guest.start(
                each.snapshot(), options, Guest.allGrants(), Program.ofClass(launch.mainClass()))) {
          Ending ending = guest.isolate().awaitEnd(Duration.ofMinutes(1));
          assertNotNull(ending, "the program has not ended");
          if (!(ending instanceof Ending.Exceeded))
            runs.add(new Run(guest.awaitOutcome(), Set.of()));
          counts.add(guest.isolate().fuel().used());
        }
      }
    }
    assertEquals(1, counts.stream().distinct().count(), "the counts of fuel are " + counts);
    return runs;
  }

  @Override
  public boolean compilesPredictably() {
    return false;
  }

  @Override
  public void close() {
    interpreting.close();
    compiling.close();
  }

  @Override
  public String toString() {
    return "METERED";
  }
}
