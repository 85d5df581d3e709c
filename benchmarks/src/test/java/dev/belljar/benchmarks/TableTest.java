package dev.belljar.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final Table table =
      new Table(new PrintStream(printed), List.of(Jvm.HOTSPOT, new Jvm("Belljar", List.of())));

  private void add(String name, Workload.Kind kind, String belljar, String hotSpot) {
    table.add(
        new Workload(name, kind, List.of(), List.of()),
        List.of(Result.parse(hotSpot), Result.parse(belljar)));
  }

  private String text() {
    return printed.toString(StandardCharsets.UTF_8).replaceAll(" +", " ");
  }

  @Test
  void theMeanIsGeometricAndOverKernelsOnly() {
    add("a", Workload.Kind.KERNEL, "a 7 90 20", "a 7 30 10");
    add("b", Workload.Kind.KERNEL, "b 8 90 8", "noise\nb 8 30 1");
    add("javac", Workload.Kind.PROGRAM, "javac 9 900 50", "javac 9 300 1");
    assertTrue(table.finish());
    assertEquals(
        """
        | a | 10.00 | 20.00 | 2.00 |
        | b | 1.00 | 8.00 | 8.00 |
        | javac, first round | 300 | 900 | 3.00 |
        | javac, best round | 1.00 | 50.00 | 50.00 |
        | geometric mean of 2 | | | 4.00 |

        All checksums agree.
        """,
        text());
  }

  @Test
  void aWrongAnswerGetsNoTimeAndSpoilsTheMean() {
    add("a", Workload.Kind.KERNEL, "a 6 1 1", "a 7 30 10");
    add("b", Workload.Kind.KERNEL, "garbled", "b 7 30 10");
    add("c", Workload.Kind.KERNEL, "c 7 1 1", "nothing");
    add("d", Workload.Kind.KERNEL, "d 7 1 1", "d 7 1 1");
    assertFalse(table.finish());
    assertEquals(
        """
        | a | 10.00 | failed | failed |
        | b | 10.00 | failed | failed |
        | c | failed | failed | failed |
        | d | 1.00 | 1.00 | 1.00 |
        | geometric mean of 4 | | | failed |

        a on Belljar: checksum 6 instead of 7
        b on Belljar: unexpected output: garbled
        c on HotSpot: unexpected output: nothing
        c on Belljar: no checksum to compare with
        """,
        text());
  }
}
