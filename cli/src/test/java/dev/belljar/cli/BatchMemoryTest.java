package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Batches on a host that is sized as a small container would size it. */
class BatchMemoryTest {
  private static final Pattern OUTCOME = Pattern.compile("\"outcome\":\"([\\w-]+)\"");

  @TempDir static Path folder;

  @BeforeAll
  static void compile() {
    Jdk.compile(
        folder.resolve("classes"),
        List.of(Repository.resolve("cli/src/test/resources/batch/Greedy.java")));
  }

  private static Process batch(String hostOptions, int parallel) throws IOException {
    return Command.of(Belljar.LAUNCHER, "batch", "--parallel", parallel, "-")
        .variable("BELLJAR_HOST_OPTIONS", hostOptions)
        .in(folder)
        .start();
  }

  private static String job(String classPath, String argument, String heap) {
    return "{'classpath':['%s'],'main':'Greedy','args':['%s'],'maxHeap':'%s','maxCpu':'5m','maxTime':'5m'}\n"
        .formatted(classPath, argument, heap)
        .replace('\'', '"');
  }

  /** Each result's outcome, followed by its error if it has one. */
  private static List<String> outcomes(Process batch, String jobs) throws Exception {
    try (Writer input = batch.outputWriter(UTF_8)) {
      input.write(jobs);
    }
    List<String> outcomes =
        batch.inputReader(UTF_8).lines().map(BatchMemoryTest::outcomeOf).toList();
    assertEquals("", new String(batch.getErrorStream().readAllBytes(), UTF_8));
    assertEquals(0, batch.waitFor());
    return outcomes;
  }

  private static String outcomeOf(String result) {
    int error = result.indexOf("\"error\":\"");
    return OUTCOME.matcher(result).results().findFirst().orElseThrow().group(1)
        + (error < 0 ? "" : ": " + result.substring(error).split("\"", -1)[3]);
  }

  @Test
  void sixteenFloodsOfOutputFitOneGibibyte() throws Exception {
    assertEquals(
        Collections.nCopies(16, "output-limit"),
        outcomes(batch("-XX:MaxRAM=1g", 16), job("classes", "output", "16m").repeat(16)));
  }

  /** At once, these would pass the machine's memory and be killed for that. */
  @Test
  void jobsThatFillTheirHeapsTakeTurns() throws Exception {
    assertEquals(
        Collections.nCopies(4, "memory-limit"),
        outcomes(batch("-XX:MaxRAM=768m", 4), job("classes", "heap", "200m").repeat(4)));
  }

  @Test
  void aJobThatOutgrowsTheHostEndsAlone() throws Exception {
    String modest = job("classes", "nothing", "4g");
    assertEquals(
        List.of(
            "crashed: the machine ran out of memory, and this job held the most",
            "exited",
            "crashed: the host's heap ran out of memory, and this job held the most",
            "exited"),
        outcomes(
            batch("-XX:MaxRAM=512m", 1),
            job("classes", "heap", "4g") + modest + job("classes", "classes", "64m") + modest));
  }

  private record Held(
      long heapMiB, long residentMiB, long mappings, long descriptors, long temporaryFiles) {}

  @Test
  @Tag("long")
  void aWorkerStaysFlatOverTenThousandPrograms() throws Exception {
    int programs = Integer.getInteger("programs", 10_000);
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    // A heap of a fixed size keeps the host's own collector out of the resident size.
    Process batch = batch("-Xms256m -Xmx256m -XX:+AlwaysPreTouch -Djava.io.tmpdir=" + temporary, 2);
    List<Held> fifths = new ArrayList<>();
    try (Writer jobs = batch.outputWriter(UTF_8);
        BufferedReader results = batch.inputReader(UTF_8)) {
      for (int number = 1; number <= programs; number++) {
        // The third run makes a snapshot.
        jobs.append(job(writeProgram(number), "nothing", "64m").repeat(4)).flush();
        for (int run = 0; run < 4; run++) {
          String result = results.readLine();
          assertTrue(result.contains("\"stdout\":\"%06d\"".formatted(number)), result);
        }
        if (number % (programs / 5) == 0) fifths.add(heldBy(batch, temporary));
      }
    }
    String figures = "after each fifth of " + programs + ": " + fifths;
    System.out.println(figures);
    Held warm = fifths.get(1);
    Held last = fifths.getLast();
    assertTrue(last.heapMiB <= warm.heapMiB + 4, figures);
    assertTrue(last.residentMiB <= warm.residentMiB + 48, figures);
    assertTrue(last.mappings <= warm.mappings + 32, figures);
    assertTrue(last.descriptors <= warm.descriptors + 4, figures);
    assertEquals(0, last.temporaryFiles, figures);
  }

  private static String writeProgram(int number) throws IOException {
    String model =
        Files.readString(folder.resolve("classes/Greedy.class"), StandardCharsets.ISO_8859_1);
    Path classes = Files.createDirectories(folder.resolve("programs/" + number));
    Files.writeString(
        classes.resolve("Greedy.class"),
        model.replace("modest", "%06d".formatted(number)),
        StandardCharsets.ISO_8859_1);
    return classes.toString();
  }

  /** Counts before the histogram's collection, which must not be what releases things. */
  private static Held heldBy(Process batch, Path temporary) throws IOException {
    Path process = Path.of("/proc/" + batch.pid());
    long residentPages =
        Long.parseLong(Files.readString(process.resolve("statm")).split(" ", -1)[1]);
    long mappings = Files.readAllLines(process.resolve("maps")).size();
    long descriptors = process.resolve("fd").toFile().list().length;
    String total =
        Command.of(
                Path.of(System.getProperty("java.home"), "bin", "jcmd"),
                batch.pid(),
                "GC.class_histogram")
            .run()
            .stdout()
            .lines()
            .toList()
            .getLast();
    long heap = Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
    return new Held(
        heap >> 20, residentPages >> 8, mappings, descriptors, temporary.toFile().list().length);
  }
}
