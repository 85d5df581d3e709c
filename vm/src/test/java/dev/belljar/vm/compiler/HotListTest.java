package dev.belljar.vm.compiler;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.IsolateListener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one run compiles, the next run compiles after far fewer calls. */
class HotListTest {
  private static final int METHODS = 12;
  private static final int MANY_CALLS = 100_000;

  /** Too few for a method that is not listed. */
  private static final int FEW_CALLS = 1400;

  private static final Duration ANY_RUN = Duration.ofHours(1);

  @TempDir Path folder;
  private byte[] stored = {};

  @BeforeEach
  void compile() throws Exception {
    String source =
        """
        public class Steps {
          %s

          public static void main(String[] arguments) throws Exception {
            while (!new java.io.File(arguments[0]).delete()) Thread.sleep(1);
            int calls = Integer.parseInt(arguments[1]);
            for (int i = 0; i < calls; i++) {
              %s
              if (i %% (calls / 10) == 0) Thread.sleep(100);
            }
          }
        }
        """
            .formatted(
                each("static int step%d(int x) { return x * %<d + 1; }"), each("step%d(i);"));
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Steps.java"), source)));
  }

  private static String each(String format) {
    return IntStream.range(0, METHODS).mapToObj(format::formatted).collect(joining("\n"));
  }

  /** Returns the program's methods that were compiled. */
  private Set<String> run(int calls, Duration shortRun) throws Exception {
    Set<String> compiled = ConcurrentHashMap.newKeySet();
    Path go = folder.resolve("go");
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.MIXED));
        Guest guest = Guest.start(engine, folder, "Steps", go.toString(), "" + calls)) {
      List<IsolateListener> listeners = guest.isolate().listeners();
      listeners.add(new HotList(stored, next -> stored = next, shortRun, new Random(1)));
      listeners.add(
          new IsolateListener() {
            @Override
            public void compiled(VmMethod method, int loopBci, int version, int codeSize) {
              if (method.name().startsWith("step")) compiled.add(method.name());
            }
          });
      Files.createFile(go);
      assertEquals(new Outcome(0, "", ""), guest.awaitOutcome());
    }
    return compiled;
  }

  @Test
  void listedMethodsAreCompiledSooner() throws Exception {
    assertEquals(Set.of(), run(FEW_CALLS, ANY_RUN));
    Set<String> hot = run(MANY_CALLS, ANY_RUN);
    Set<String> early = run(FEW_CALLS, ANY_RUN);
    assertTrue(!early.isEmpty() && hot.containsAll(early), hot + " and then " + early);
  }

  @Test
  void aLongRunLeavesNoList() throws Exception {
    run(MANY_CALLS, ANY_RUN);
    assertTrue(stored.length > 0);
    run(MANY_CALLS, Duration.ZERO);
    assertEquals(0, stored.length);
  }

  @Test
  void aDamagedListIsReplaced() throws Exception {
    stored = new byte[1001];
    new Random(1).nextBytes(stored);
    assertEquals(Set.of(), run(FEW_CALLS, ANY_RUN));
    assertEquals(0, stored.length % Integer.BYTES);
  }
}
