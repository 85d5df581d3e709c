package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A report in headless Chromium, where {@code reader.js} types, clicks and tells what it sees. */
@Tag("browser")
class ReportPageTest {
  private static final String MARKUP = "<!--<script><img src=x onerror=alert(1)>";
  private static final Map<String, String> SEEN = new HashMap<>();

  @TempDir static Path folder;

  @BeforeAll
  static void openAReport() throws Exception {
    Jdk.compile(folder, List.of(ReportTest.PROGRAM));
    Command run =
        Belljar.run(
            "--report=run.html",
            "-XX:+UseG1GC",
            "-XX:InitiatingHeapOccupancyPercent=0",
            "-XX:MaxTenuringThreshold=0",
            "Reported");
    assertEquals(1, run.in(folder).run().status());
    Path page = folder.resolve("run.html");
    String reader = Files.readString(Repository.resolve("cli/src/test/resources/report/reader.js"));
    Files.copy(page, folder.resolve("plain.html"));
    String allowingFrames =
        Files.readString(page)
            .replace("default-src 'none';", "default-src 'none'; frame-src file:;");
    Files.writeString(page, allowingFrames + "<script>" + reader + "</script>");
    Outcome browser =
        Command.of(
                Objects.requireNonNullElse(System.getenv("CHROMIUM"), "chromium"),
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-quic",
                "--allow-file-access-from-files",
                "--enable-logging=stderr",
                "--window-size=1400,4000",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom")
            // Chromium's sandbox refuses to start for root.
            .with(new UnixSystem().getUid() == 0 ? List.of("--no-sandbox") : List.of())
            .with(List.of(page.toUri()))
            .run();
    assertFalse(browser.stderr().contains("CONSOLE"), browser.stderr());
    Pattern.compile("(?m)^seen ([\\w ]+)=(.*)$")
        .matcher(browser.stdout())
        .results()
        .forEach(fact -> SEEN.put(fact.group(1), URLDecoder.decode(fact.group(2), UTF_8)));
    assertNull(SEEN.get("error"));
    assertFalse(SEEN.isEmpty(), browser.stderr());
  }

  private static void assertSeen(String name, String pattern) {
    assertTrue(SEEN.get(name).matches(pattern), name + ": " + SEEN.get(name));
  }

  @Test
  void namesStayTextAndNothingIsFetched() {
    assertEquals("0", SEEN.get("foreign"));
    assertEquals("java.lang.IllegalStateException: </script>" + MARKUP, SEEN.get("failure"));
    assertEquals("thread \"</script>" + MARKUP + "\"", SEEN.get("tip"));
    assertSeen(
        "load markup",
        ".* s \\| " + Pattern.quote(MARKUP + " | call to Reported$Definer.define | ") + ".*");
    assertSeen("loaders", ".*" + Pattern.quote("'</script>" + MARKUP + "'") + ".*");
  }

  @Test
  void theHeapIsDrawnWithItsGenerationsAndPauses() {
    assertEquals("threw java.lang.IllegalStateException", SEEN.get("outcome"));
    assertEquals("true,true,true,true,true,true", SEEN.get("pauses"));
    for (String label : List.of("Old", "Eden", "Full pause", "MiB"))
      assertSeen("heap", ".*" + label + ".*");
  }

  @Test
  void cyclesHaveTheirPhasesAndRegionsTheirMap() {
    assertSeen("cycle pause", ".*s \\| .* s \\| .*B \\| .*B \\| Remark \\| ");
    assertSeen("phase", ".*s \\| .* s \\| GC\\(\\d+\\) \\| Concurrent .*");
    assertNotEquals("0", SEEN.get("old regions"));
    assertSeen(
        "regions", "At .* s: \\d+ eden\\d+ survivor" + SEEN.get("old regions") + " old\\d.*");
    assertSeen("first regions", "At .* s: [01] eden0 survivor0 old0 .*");
  }

  @Test
  void eachLoadHasItsReason() {
    assertSeen(
        "load Derived new",
        ".*\\| new Reported.Derived \\| Reported.main\\(Reported.java:\\d+\\) \\| 'app' .*");
    assertSeen("load Base", ".*\\| Reported.Base \\| verifying Reported \\|.*");
    assertSeen("load Unused", ".*\\| Reported.Unused \\| verifying Reported \\|.*");
    assertEquals("", SEEN.get("load none"));
    assertSeen(
        "loaders",
        "'bootstrap'.*'platform'.*'app'.*'passing' @\\w+1 class · Reported.Definer · unloaded at .*");
  }

  /** The program makes 39, 76 and 19 MiB of three sizes in turn, and keeps 9.5 MiB of a fourth. */
  @Test
  void allocationIsEstimatedForEachSite() {
    assertEquals(39, mebibytes("site char", 0), 10);
    assertEquals(76, mebibytes("site long", 0), 12);
    assertEquals(19, mebibytes("site int", 0), 6);
    assertSeen("site kept", ".*\\| byte\\[] \\| Reported.allocate.*");
    assertEquals(9.5, mebibytes("site kept", 1), 4);
  }

  @Test
  void theChartsWorkByKeyboardAndPausesHaveATable() {
    assertSeen("heap keys", "At .* s: old .*B, survivors .*B, eden .*B");
    assertSeen("compiled keys", "\\d+ compilations? around .* s");
    assertSeen("flame keys", ".+: .* of all; .* its own");
    assertSeen("pause", ".*s \\| .* s \\| .*B \\| .*B \\| Full \\| System.gc\\(\\)");
  }

  @Test
  void thePageFitsAPhone() {
    assertEquals("0", SEEN.get("overflow"));
  }

  private static double mebibytes(String name, int column) {
    return Double.parseDouble(SEEN.get(name).split(" \\| ")[column].replace(" MiB", ""));
  }

  @Test
  void theFlameGraphZoomsAndHasInlinedFrames() {
    assertSeen(
        "flame",
        "all \\| thread .*onerror.* \\| Thread.run .*\\| Reported.outer \\| Reported.inner.*");
    assertFalse(SEEN.get("flame").contains("\"main\""), SEEN.get("flame"));
    assertSeen("matched", "[1-9][\\d.]+% of the time");
    assertSeen("waiting", ".*Thread.sleep.*");
    assertSeen("compiled", ".* s \\| Reported.outer \\| .* B");
  }
}
