package dev.belljar.vm.generated;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seeded programs of arithmetic, control flow, exceptions and allocation print the same on HotSpot
 * and in every execution mode. Each prints one line, so a difference names its seed.
 */
class GeneratedProgramsTest {
  /** Starting a JVM costs more than running a program, so many share one. */
  private static final int SEEDS_PER_RUN = 250;

  private final Map<ExecutionMode, Engine> engines = new EnumMap<>(ExecutionMode.class);

  @AfterEach
  void closeEngines() {
    engines.values().forEach(Engine::close);
  }

  @Test
  void someSeeds(@TempDir Path scratch) throws Exception {
    compare(scratch, 0, 40);
  }

  @Test
  @Tag("long")
  void tenThousandSeeds(@TempDir Path scratch) throws Exception {
    for (int first = 0; first < 10_000; first += SEEDS_PER_RUN) {
      compare(Files.createDirectory(scratch.resolve("from" + first)), first, first + SEEDS_PER_RUN);
    }
  }

  private void compare(Path folder, int firstSeed, int endSeed) throws Exception {
    Jdk.compile(folder, writeSources(folder, firstSeed, endSeed));
    Outcome expected = Jdk.java("-cp", folder, "Main").run();
    assertEquals(endSeed - firstSeed, expected.stdout().lines().count(), expected.stderr());
    for (ExecutionMode mode : ExecutionMode.values()) {
      Engine engine = engines.computeIfAbsent(mode, _ -> Engines.create(EngineOptions.of(mode)));
      try (Guest guest = Guest.start(engine, folder, "Main")) {
        Outcome actual = guest.awaitOutcome();
        assertIterableEquals(
            expected.stdout().lines().toList(),
            actual.stdout().lines().toList(),
            mode + " " + actual.stderr());
      }
    }
  }

  private static List<Path> writeSources(Path folder, int firstSeed, int endSeed)
      throws IOException {
    List<Path> sources = new ArrayList<>();
    try (InputStream support = GeneratedProgramsTest.class.getResourceAsStream("Support.java")) {
      sources.add(Files.write(folder.resolve("Support.java"), support.readAllBytes()));
    }
    StringBuilder calls = new StringBuilder();
    for (int seed = firstSeed; seed < endSeed; seed++) {
      String name = ProgramGenerator.className(seed);
      sources.add(
          Files.writeString(folder.resolve(name + ".java"), ProgramGenerator.generate(seed)));
      calls.append("new ").append(name).append("().run();\n");
    }
    String main =
        "public class Main { public static void main(String[] arguments) {\n" + calls + "} }";
    sources.add(Files.writeString(folder.resolve("Main.java"), main));
    return sources;
  }
}
