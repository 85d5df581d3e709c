package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Jdk;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@code belljar run} can do, done through the library. */
@Timeout(120)
class EmbeddingTest {
  @TempDir static Path folder;
  private static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    classes = folder.resolve("classes");
    Jdk.compile(
        classes,
        List.of(
            write(
                "Main",
                """
        import java.lang.management.*;
        public class Main {
          public static void premain(String word) { System.setProperty("agent", word); }
          public static String get() { return System.getProperty("agent"); }
          public static void main(String[] args) throws Exception {
            switch (args[0]) {
              case "collect" -> System.gc();
              case "agent" -> IO.print(get());
              case "mode" -> IO.print(System.getProperty("java.vm.info"));
              case "open" -> String.class.getDeclaredField("value").setAccessible(true);
              case "assert" -> { assert false; }
              default -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.print("hook " + Word.get())));
                IO.print(Word.get());
                Thread.currentThread().join();
              }
            }
          }
        }
        """),
            writeWord("old")));
  }

  private static Path write(String name, String source) throws IOException {
    return Files.writeString(folder.resolve(name + ".java"), source);
  }

  private static Path writeWord(String word) throws IOException {
    return write("Word", "class Word { static String get() { return \"" + word + "\"; } }");
  }

  private static Settings.Builder settings(String... options) {
    return Settings.builder().classPath(classes).limits(Limits.none()).options(options);
  }

  private static Result run(String argument, Settings.Builder settings) {
    return Guests.ENGINE.run(Program.mainClass("Main", argument), settings.build());
  }

  @Test
  void collectionsAreLoggedInHotSpotsWords() {
    List<String> lines = new CopyOnWriteArrayList<>();
    assertEquals("", run("collect", settings("-Xlog:gc*").log(lines::add)).stdout());
    assertLinesMatch(
        List.of(
            "[Ns][info][gc] Using Serial",
            "[Ns][info][gc,start] GC(N) Pause Full (System.gc())",
            "[Ns][info][gc,heap] GC(N) DefNew: NK->NK(NK)",
            "[Ns][info][gc,heap] GC(N) Tenured: NK->NK(NK)",
            "[Ns][info][gc] GC(N) Pause Full (System.gc()) NM->NM(NM) Nms"),
        lines.stream().map(line -> line.replaceAll("\\d+(\\.\\d{3})?", "N")).toList());
    assertTrue(run("collect", settings("-Xlog:gc:stderr")).stderr().contains("Pause Full"));
    assertThrows(IllegalArgumentException.class, () -> run("collect", settings("-Xlog:gc:file=/")));
  }

  @Test
  void assertionsAndModuleOptionsAreEachIsolatesOwn() {
    assertFalse(run("assert", settings("-ea:Main")).succeeded());
    assertTrue(run("assert", settings()).succeeded());
    assertTrue(run("open", settings("--add-opens=java.base/java.lang=ALL-UNNAMED")).succeeded());
    assertFalse(run("open", settings()).succeeded());
  }

  @Test
  void anAgentStartsBeforeAProgramOrACall() throws IOException {
    Settings.Builder settings =
        settings(
            "-javaagent:"
                + Jdk.jar(folder.resolve("agent.jar"), classes, "Premain-Class: Main")
                + "=planted");
    assertEquals("planted", run("agent", settings).stdout());
    try (Isolate isolate = Guests.ENGINE.open(settings.build())) {
      assertEquals("planted", isolate.statics(Source.class, "Main").get());
    }
    assertThrows(IllegalArgumentException.class, () -> Guests.ENGINE.preload(settings.build()));
  }

  public interface Source {
    String get();
  }

  @Test
  void aDedicatedEngineRunsOneGuestInItsOwnMode() {
    Settings interpreted = settings("-Xint").build();
    Program program = Program.mainClass("Main", "mode");
    assertThrows(IllegalArgumentException.class, () -> Guests.ENGINE.run(program, interpreted));
    try (Engine engine = Engine.builder().suit(interpreted).dedicated(true).noCache().build()) {
      assertTrue(engine.run(program, interpreted).stdout().startsWith("interpreted"));
      assertThrows(IllegalStateException.class, () -> engine.run(program, interpreted));
    }
  }

  @Test
  void aWatchedGuestTakesNewCodeAndASignalAndLeavesAReport() throws Exception {
    Path watched = folder.resolve("watched");
    Jdk.compile(watched, List.of(writeWord("old")));
    CompletableFuture<Swap> swapped = new CompletableFuture<>();
    Settings settings =
        settings()
            .classPath(watched, classes)
            .watch((swap, _) -> swapped.complete(swap))
            .recorded(true)
            .build();
    try (Isolate isolate = Guests.ENGINE.start(Program.mainClass("Main", "wait"), settings)) {
      while (isolate.stdout().isEmpty()) Thread.sleep(5);
      Jdk.compile(watched, List.of(writeWord("new")));
      assertEquals(new Swap.Applied(List.of("Word"), List.of()), swapped.get());
      isolate.signal("TERM");
      Result result = isolate.await();
      assertEquals("oldhook new", result.stdout());
      ByteArrayOutputStream page = new ByteArrayOutputStream();
      result.writeReport(page);
      assertTrue(
          page.toString(StandardCharsets.UTF_8).contains("exited with status 143 after SIGTERM"));
    }
  }

  @Test
  void aSnapshotsMemoryGoesWithItsLastUserOrItsEngine() throws IOException {
    long before = openSnapshots();
    Engine engine = Engine.create();
    Snapshot used = engine.preload(settings().build());
    var _ = engine.preload(settings().build());
    try (var _ = used.open(Settings.defaults())) {
      used.close();
      assertEquals(before + 3, openSnapshots());
    }
    assertEquals(before + 2, openSnapshots());
    engine.close();
    assertEquals(before, openSnapshots());
  }

  private static long openSnapshots() throws IOException {
    long count = 0;
    for (File descriptor : new File("/proc/self/fd").listFiles())
      if (descriptor.exists()
          && Files.readSymbolicLink(descriptor.toPath()).toString().contains("belljar-snapshot"))
        count++;
    return count;
  }

  @Test
  void aSourceFileRunsWithoutAClassPath() throws IOException {
    write("Script", "void main() { IO.print(Word.get().length()); }");
    Settings settings = Settings.builder().limits(Limits.none()).workingDirectory(folder).build();
    assertEquals("3", Guests.ENGINE.run(Program.source("Script.java"), settings).stdout());
  }
}
