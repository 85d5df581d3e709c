package dev.belljar.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageTest {
  private static final String TWO_SECTIONS =
      """
      Before
      <!-- bench a -->
      %s
      <!-- /bench a -->
      <!-- bench b -->
      kept
      <!-- /bench b -->
      """;

  @TempDir Path folder;

  private Page page(String text) throws IOException {
    return new Page(Files.writeString(folder.resolve("page.md"), text));
  }

  /** A workload called "wrong" has another checksum on the second JVM. */
  private static Table table(String... names) {
    Table table =
        new Table(
            new PrintStream(OutputStream.nullOutputStream()),
            List.of(Jvm.HOTSPOT, Jvm.HOTSPOT_INTERPRETER));
    for (String name : names) {
      table.add(
          new Workload(name, Workload.Kind.KERNEL, List.of(), List.of()),
          List.of(
              new Result.Timed("1", 9, 2),
              new Result.Timed(name.equals("wrong") ? "0" : "1", 90, 80)));
    }
    return table;
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void replacesOnlyItsOwnSection(String lineEnd) throws IOException {
    Page page = page(TWO_SECTIONS.formatted("stale").replace("\n", lineEnd));
    page.write("a", "Earlier.", table("x", "y"));
    page.write("a", "Method.", table("z"));
    assertEquals(
        TWO_SECTIONS.formatted("\nMethod.\n\n" + table("z").markdown()).replace("\n", lineEnd),
        Files.readString(page.file()));
  }

  @Test
  void chartsEveryRowAndKeepsNamesAsText() throws IOException {
    Page page = page(TWO_SECTIONS.formatted(""));
    page.write("a", "Method.", table("first", "wrong", "a<b"));
    assertTrue(Files.readString(page.file()).contains("](charts/a.svg)"));
    String svg = Files.readString(folder.resolve("charts/a.svg"));
    for (String label : List.of(">first<", ">wrong<", ">a&lt;b<", ">java -Xint<")) {
      assertTrue(svg.contains(label), label);
    }
    assertFalse(svg.contains("NaN"));
  }

  @Test
  void namesTheMissingMarker() throws IOException {
    Page page = page("<!-- /bench a -->\n<!-- bench a -->\n");
    String message = String.valueOf(assertThrows(IOException.class, () -> page.require("a")));
    assertTrue(message.contains("<!-- /bench a -->"), message);
  }

  @Test
  void theManualHasASectionForEverySet() throws IOException {
    Page page = new Page(Path.of(System.getProperty("repository.root"), "docs/performance.md"));
    for (WorkloadSet set : WorkloadSet.ALL) {
      page.require(set.name());
    }
  }
}
