package dev.belljar.vm.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TwoIsolatesTest {
  /** Claims statics of its own and of the JDK, and reports them once its cue file exists. */
  private static final String TENANT =
      """
      import java.io.File;
      import java.util.Locale;

      public class Tenant {
        static String owners = "";

        public static void main(String[] args) throws Exception {
          owners = owners.concat(args[0]);
          System.setProperty("owners", System.getProperty("owners", "").concat(args[0]));
          Locale.setDefault(Locale.of(args[0]));
          java.util.BitSet bits = new java.util.BitSet();
          for (int i = 0; i < 5000; i++) bits.cardinality();
          System.out.println("ready");
          while (args[0].equals("stubborn")) {
            try {
              while (true) {}
            } catch (Throwable thrown) {
              System.out.println("caught");
            }
          }
          while (!new File(args[1]).exists()) {
            Thread.sleep(5);
          }
          System.out.println(owners);
          System.out.println(System.getProperty("owners"));
          System.out.println(Locale.getDefault());
        }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void oneIsKilledAndTheOtherNeverNotices(ExecutionMode mode) throws Exception {
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Tenant.java"), TENANT)));
    Path cue = folder.resolve("cue");
    try (Engine engine = Engines.create(EngineOptions.of(mode));
        Guest polite = Guest.start(engine, folder, "Tenant", "polite", cue.toString())) {
      polite.awaitOutput("ready");
      VmMethod hot = engine.image().require("java/util/BitSet").method("cardinality", "()I");
      InterpretedCode interpreted = (InterpretedCode) hot.baseline;
      boolean compiles = mode != ExecutionMode.INTERPRET;
      while (compiles && hot.code == interpreted) {
        try (Guest passing = Guest.start(engine, folder, "Tenant", "passing", folder.toString())) {
          assertEquals(0, passing.awaitOutcome().status());
        }
      }
      int callsBefore = interpreted.profile.invocations;
      try (Guest stubborn = Guest.start(engine, folder, "Tenant", "stubborn")) {
        stubborn.awaitOutput("ready");
        // The second isolate's calls went to the code that was compiled for the first.
        assertEquals(compiles ? 0 : 5000, interpreted.profile.invocations - callsBefore);
        stubborn.isolate().kill("enough");
        assertEquals(new Ending.Killed("enough"), stubborn.isolate().awaitEnd());
      }
      Files.createFile(cue);
      assertEquals(new Outcome(0, "ready\npolite\npolite\npolite\n", ""), polite.awaitOutcome());
    }
  }
}
