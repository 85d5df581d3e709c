package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tagtraum.perf.gcviewer.imp.DataReaderFacade;
import com.tagtraum.perf.gcviewer.model.GCModel;
import com.tagtraum.perf.gcviewer.model.GcResourceFile;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;

/** What one run that fills its heap leaves behind, read by other people's tools. */
class DiagnosticsTest {
  @TempDir static Path folder;
  private static Outcome outcome;

  @BeforeAll
  static void hoard() {
    Jdk.compile(folder, List.of(Repository.resolve("examples/Hoard.java")));
    outcome =
        Belljar.run(
                "-Xmx16m",
                "-Xmn2m",
                "-XX:+HeapDumpOnOutOfMemoryError",
                "-XX:HeapDumpPath=hoard.hprof",
                "-Xlog:gc:file=gc.log",
                "-Xlog:gc*:file=details.log",
                "-Xlog:class+init",
                "Hoard")
            .in(folder)
            .run();
  }

  @Test
  void theExplanationFollowsTheGuestsOwnWords() {
    assertEquals(1, outcome.status());
    assertLinesMatch(
        List.of(
            ".*java.lang.OutOfMemoryError.*",
            ">> the trace >>",
            "belljar: when the heap first ran out, .*",
            "  retained: .* by the static fields of Hoard from .*",
            " +.* by \\d+ Hoard\\$Order from .*",
            ">> the path >>",
            " +.receipt -> byte\\[]"),
        outcome.stderr().strip().lines().toList());
    assertTrue(
        outcome.stdout().contains("Initializing 'Hoard$Order'(no method)"), outcome.stdout());
  }

  @Test
  void compilationsArePrintedInHotSpotsColumns() {
    String printed =
        Belljar.run("-XX:+PrintCompilation", "-XX:+CompileEarly", "-Xmx16m", "Hoard")
            .in(folder)
            .run()
            .stderr();
    assertTrue(
        count("(?m)^ +\\d+ +\\d+ {7}4 {7}Hoard.Order::<init> \\(10 bytes\\)", printed) > 0,
        printed);
    assertTrue(
        count("(?m)^ +\\d+ +\\d+ % {5}4 {7}Hoard::main @ 0 \\(\\d+ bytes\\)", printed) > 0,
        printed);
  }

  @Test
  void netBeansFindsEveryOrder() throws Exception {
    Heap heap = HeapFactory.createHeap(folder.resolve("hoard.hprof").toFile());
    Instance orders = (Instance) heap.getJavaClassByName("Hoard").getValueOfStaticField("ORDERS");
    int size = (Integer) orders.getValueOfField("size");
    int found = heap.getJavaClassByName("Hoard$Order").getInstancesCount();
    // The last one may have been made but not added.
    assertTrue(size > 10_000 && (found == size || found == size + 1), found + " of " + size);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gc.log", "details.log"})
  void gcViewerFindsEveryPauseWithoutAWarning(String name) throws Exception {
    Path log = folder.resolve(name);
    GcResourceFile resource = new GcResourceFile(log.toFile());
    ByteArrayOutputStream warnings = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(warnings, new SimpleFormatter());
    handler.setLevel(Level.WARNING);
    resource.getLogger().addHandler(handler);
    GCModel model = new DataReaderFacade().loadModel(resource);
    handler.close();
    assertEquals("", warnings.toString(UTF_8));
    if (name.equals("details.log"))
      assertEquals(2 << 10, model.getYoungUsedSizes().getMax(), 1 << 9);
    String text = Files.readString(log);
    assertEquals(count("Pause Young .*ms", text), model.getGCPause().getN());
    assertEquals(count("Pause Full .*ms", text), model.getFullGCPause().getN());
    assertTrue(model.getGCPause().getN() > 0 && model.getFullGCPause().getN() > 0, text);
    assertEquals(15 << 10, model.getHeapUsedSizes().getMax(), 1 << 10);
  }

  @Test
  void aBatchHasExplanationsAsData() throws Exception {
    Files.writeString(
        folder.resolve("jobs"),
        "{\"classpath\": [\".\"], \"main\": \"Hoard\", \"maxHeap\": \"16m\"}");
    String result = Command.of(Belljar.LAUNCHER, "batch", "jobs").in(folder).run().stdout();
    assertTrue(
        result.contains("\"explanations\":[{\"kind\":\"out-of-memory\",\"summary\":"), result);
    assertTrue(result.contains("[\"path\",\"  static ORDERS -> java.util.ArrayList\"]"), result);
  }

  private static long count(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().count();
  }
}
