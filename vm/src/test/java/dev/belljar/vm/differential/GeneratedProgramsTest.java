package dev.belljar.vm.differential;

import dev.belljar.vm.options.ExecutionMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded programs of arithmetic, control flow, exceptions and allocation print the same on HotSpot
 * and in every mode and configuration. Each prints one line, so a difference names its seed.
 */
class GeneratedProgramsTest {
  /** Starting a JVM costs more than running a program, so many share one. */
  private static final int SEEDS_PER_RUN = 250;

  private final List<Subject> subjects = new ArrayList<>();

  @BeforeEach
  void startSubjects() throws IOException {
    for (ExecutionMode mode : ExecutionMode.values())
      subjects.add(new InProcess(InProcess.Sharing.SHARED, mode));
    subjects.add(new InProcess(InProcess.Sharing.DEDICATED, ExecutionMode.COMPILE_EARLY));
    subjects.add(new InProcess(InProcess.Sharing.WARM, ExecutionMode.COMPILE_EARLY));
    subjects.add(new UntunedHost(ExecutionMode.COMPILE_EARLY));
    subjects.add(new Metered());
  }

  @AfterEach
  void closeSubjects() {
    subjects.forEach(Subject::close);
  }

  @Test
  void someSeeds(@TempDir Path scratch) throws Exception {
    compare(scratch, 0, 40);
  }

  /** Each thousand gets new engines, and takes some minutes. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  @Tag("long")
  void tenThousandSeeds(int thousand, @TempDir Path scratch) throws Exception {
    for (int first = 1000 * thousand; first < 1000 * (thousand + 1); first += SEEDS_PER_RUN) {
      compare(Files.createDirectory(scratch.resolve("from" + first)), first, first + SEEDS_PER_RUN);
    }
  }

  private void compare(Path folder, int firstSeed, int endSeed) throws Exception {
    GuestProgram program =
        new GuestProgram(
            "seeds from " + firstSeed, writeSources(folder, firstSeed, endSeed), folder);
    for (Subject subject : subjects) program.compare(subject);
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
        "// compiled: entry m0 m1 m2\npublic class Main { public static void main(String[] arguments) {\n"
            + calls
            + "} }";
    sources.addFirst(Files.writeString(folder.resolve("Main.java"), main));
    return sources;
  }
}
