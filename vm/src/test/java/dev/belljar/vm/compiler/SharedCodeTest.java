package dev.belljar.vm.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Code that was compiled while one isolate ran must assume nothing of the next one's state. */
class SharedCodeTest {
  private static final String EMPTY =
      "public class Empty { public static void main(String[] a) {} }";

  /**
   * Each launch looks for {@code main} once, in a loop that calls a static method of a class not
   * yet initialised. After some forty launches that loop is compiled, with the method inlined.
   */
  @Test
  void aStaticIsNotReadAheadOfItsClassesInitialisation(@TempDir Path folder) throws Exception {
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Empty.java"), EMPTY)));
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.COMPILE_EARLY))) {
      for (int run = 0; run < 60; run++) {
        try (Guest guest = Guest.start(engine, folder, "Empty")) {
          assertEquals(new Outcome(0, "", ""), guest.awaitOutcome());
        }
      }
    }
  }
}
