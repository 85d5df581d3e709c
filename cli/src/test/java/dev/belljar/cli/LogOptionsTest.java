package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.LogTopic;
import dev.belljar.vm.runtime.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogOptionsTest {
  private static Request.Run parse(String... words) {
    return (Request.Run) RunParser.parse(List.of(words), null);
  }

  @Test
  void selectorsAddUpFromLeftToRight() {
    Request.Run run = parse("-Xlog:gc*,gc+heap=off", "-Xlog:class+unload=debug", "Main");
    assertEquals(
        Set.of(LogTopic.GC, LogTopic.GC_START, LogTopic.CLASS_UNLOAD),
        run.isolate().logs().getFirst().topics());
    assertEquals(List.of(), parse("-verbose:gc", "-Xlog:disable", "Main").isolate().logs());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Xlog:nonsense", "-Xlog:gc=loud", "-Xlog:gc::colour", "-Xlog:gc:file=/"})
  void faultsAreRefused(String option) {
    assertThrows(UsageException.class, () -> parse(option, "Main"));
  }

  @Test
  void collectionsAreLoggedInHotSpotsWords(@TempDir Path folder) throws Exception {
    String source = "class Main { void main() { System.gc(); } }";
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Main.java"), source)));
    Path log = folder.resolve("gc.log");
    Request.Run run = parse("-Xint", "-Xlog:gc*:file=" + log, "-cp", folder.toString(), "Main");
    try (Engine engine = Engines.create(run.engine());
        Guest guest = Guest.start(engine, run.isolate(), run.program())) {
      assertEquals(0, guest.awaitOutcome().status());
    }
    assertLinesMatch(
        List.of(
            "[Ns][info][gc] Using Serial",
            "[Ns][info][gc,start] GC(N) Pause Full (System.gc())",
            "[Ns][info][gc,heap] GC(N) DefNew: NK->NK(NK)",
            "[Ns][info][gc,heap] GC(N) Tenured: NK->NK(NK)",
            "[Ns][info][gc] GC(N) Pause Full (System.gc()) NM->NM(NM) Nms"),
        Files.readString(log).replaceAll("\\d+(\\.\\d{3})?", "N").lines().toList());
  }
}
