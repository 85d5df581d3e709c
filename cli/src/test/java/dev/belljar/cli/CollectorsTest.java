package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tagtraum.perf.gcviewer.imp.DataReaderFacade;
import com.tagtraum.perf.gcviewer.model.GCModel;
import com.tagtraum.perf.gcviewer.model.GcResourceFile;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each collector shows itself as HotSpot's does, to HotSpot's own tools and to other people's. */
class CollectorsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    String source =
        """
        import java.lang.management.*;
        import java.util.*;

        class Keeps {
          void main() throws Exception {
            Object[] kept = new Object[40_000];
            Random random = new Random(1);
            for (int i = 0; i < 1_000_000; i++) kept[random.nextInt(kept.length)] = new byte[200];
            System.gc();
            for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
              if (pool.getType() != MemoryType.HEAP) continue;
              var managers = new TreeSet<>(List.of(pool.getMemoryManagerNames()));
              IO.println("pool " + pool.getName() + managers + pool.isUsageThresholdSupported());
            }
            for (var bean : ManagementFactory.getGarbageCollectorMXBeans())
              IO.println("collector " + bean.getName() + ": " + bean.getCollectionCount());
            var commands = new javax.management.ObjectName("com.sun.management:type=DiagnosticCommand");
            IO.println(ManagementFactory.getPlatformMBeanServer().invoke(commands, "gcHeapInfo", null, null));
            Runtime.getRuntime().halt(0);
          }
        }
        """;
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Keeps.java"), source)));
  }

  @ParameterizedTest
  @CsvSource({
    "UseParNewGC, ParNew, ParNew",
    "UseParallelGC, Parallel, PS Scavenge",
    "UseConcMarkSweepGC, Concurrent Mark Sweep, ParNew",
    "UseG1GC, G1, G1 Young Generation"
  })
  void gcViewerCountsWhatTheBeansDo(String flag, String name, String youngBean) throws Exception {
    Path brief = folder.resolve(flag + ".log");
    Path detailed = folder.resolve(flag + "-details.log");
    String printed =
        run(
            Belljar.run("--allow-all", "-Xlog:gc:" + brief, "-Xlog:gc*,gc+age=trace:" + detailed),
            flag);
    int young = sum("collector " + youngBean + ": (\\d+)", printed);
    int all = sum("collector .*: (\\d+)", printed);
    assertTrue(young > 10, printed);

    for (Path log : List.of(brief, detailed)) {
      String text = Files.readString(log);
      assertTrue(text.lines().findFirst().orElseThrow().endsWith("] Using " + name), text);
      // What the guest prints after it has asked the beans may take one more young collection.
      assertEquals(young, count("Pause Young .*ms", text), 3);
      assertEquals(all, count("Pause .*ms", text), 5);
      GCModel model = new DataReaderFacade().loadModel(new GcResourceFile(log.toFile()));
      assertEquals(count("Pause .*ms", text), model.getPause().getN());
      assertEquals(count("Pause Full .*ms", text), model.getFullGCPause().getN());
      assertEquals(count("Pause Remark .*ms", text), pausesNamed("Pause Remark", model));
      assertEquals(count("\\(Mixed\\).*ms", text), pausesNamed("Pause Young (Mixed)", model));
      assertEquals(name.matches("G1|Concurrent.*"), text.contains("Pause Remark"));
      assertEquals(log == detailed, text.contains("[trace][gc,age] GC(1) - age   1: "));
    }
  }

  private static int pausesNamed(String start, GCModel model) {
    return model.getGcEventPauses().entrySet().stream()
        .filter(kind -> kind.getKey().startsWith(start))
        .mapToInt(kind -> kind.getValue().getN())
        .sum();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UseParallelGC", "UseG1GC"})
  void theBeansAndTheHeapInfoHaveHotSpotsNames(String flag) {
    assertEquals(
        namesIn(run(Jdk.java("-XX:-UseSerialGC"), flag)),
        namesIn(run(Belljar.run("--allow-all"), flag)));
  }

  /** HotSpot lists pools in no fixed order, and adds addresses and a space that is empty. */
  private static Set<String> namesIn(String printed) {
    return printed
        .lines()
        .map(line -> line.replaceAll(" \\[0x.*|\\b\\d+", "").replaceAll(" +", " "))
        .filter(line -> !line.matches(" (to|object|the) space.*"))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String run(Command command, String flag) {
    Outcome outcome =
        command.with(List.of("-XX:+" + flag, "-Xmx40m", "-Xmn4m", "Keeps")).in(folder).run();
    assertEquals(0, outcome.status(), outcome.toString());
    return outcome.stdout();
  }

  private static int sum(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .mapToInt(each -> Integer.parseInt(each.group(1)))
        .sum();
  }

  private static int count(String pattern, String text) {
    return (int) Pattern.compile(pattern).matcher(text).results().count();
  }
}
