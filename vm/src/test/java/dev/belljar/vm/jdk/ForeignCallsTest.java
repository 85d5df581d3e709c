package dev.belljar.vm.jdk;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Guest;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Here Belljar differs from HotSpot on purpose, so the expected output is spelt out. */
class ForeignCallsTest {
  /** Probes for the C library as libraries do before they take their Java path. */
  static final class Probe {
    private Probe() {}

    @SuppressWarnings("restricted")
    public static void main(String[] args) {
      Linker linker = Linker.nativeLinker();
      System.out.println(linker.defaultLookup().find("getpagesize"));
      try {
        System.out.println(linker.downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_INT)));
      } catch (UnsupportedOperationException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void theLinkerExistsButFindsAndLinksNothing() throws Exception {
    Path classes = Path.of(Probe.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.INTERPRET));
        Guest guest = Guest.start(engine, classes, Probe.class.getName())) {
      assertEquals(
          "Optional.empty\nBelljar does not call native code\n", guest.awaitOutcome().stdout());
    }
  }
}
