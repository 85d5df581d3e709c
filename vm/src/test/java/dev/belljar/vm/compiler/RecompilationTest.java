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
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Code that keeps deoptimising is replaced, even if its successor is too large at first. */
class RecompilationTest {
  private static final int CASES = 120;

  /** The first version of {@code step} has one case, and all of them make a huge method. */
  private static String machine() {
    String cases =
        IntStream.range(0, CASES)
            .mapToObj(op -> "case %d -> cells[%<d] += Math.max(1, -cells[op]);".formatted(op))
            .collect(joining("\n"));
    return """
      public class Machine {
        static void step(int op, int[] cells) {
          switch (op) { %s }
        }

        public static void main(String[] arguments) throws Exception {
          while (!new java.io.File(arguments[0]).exists()) Thread.sleep(1);
          int[] cells = new int[%d];
          for (int i = 0; i < 1000; i++) step(0, cells);
          for (int i = 0; i < 1000 * cells.length; i++) step(i %% cells.length, cells);
          System.out.println(java.util.Arrays.stream(cells).sum());
        }
      }
      """
        .formatted(cases, CASES);
  }

  @Test
  void aVersionThatIsTooLargeIsTriedAgainWithLessInlining(@TempDir Path folder) throws Exception {
    Path source = folder.resolve("Machine.java");
    Jdk.compile(folder, List.of(Files.writeString(source, machine())));
    Path go = folder.resolve("go");
    List<Integer> sizes = new CopyOnWriteArrayList<>();
    IsolateListener listener =
        new IsolateListener() {
          @Override
          public void compiled(VmMethod method, int loopBci, int version, int codeSize) {
            if (method.name().equals("step")) sizes.add(codeSize);
          }
        };

    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.COMPILE_EARLY));
        Guest guest = Guest.start(engine, folder, "Machine", go.toString())) {
      guest.isolate().listeners().add(listener);
      Files.createFile(go);
      assertEquals(new Outcome(0, 1000 * (CASES + 1) + "\n", ""), guest.awaitOutcome());
    }
    assertTrue(sizes.indexOf(0) > 0, "no later version was too large: " + sizes);
    assertTrue(sizes.getLast() > 0, "the old version stayed: " + sizes);
  }
}
