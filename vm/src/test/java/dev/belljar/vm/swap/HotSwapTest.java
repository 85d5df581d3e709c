package dev.belljar.vm.swap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import dev.belljar.testing.Versions;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.snapshot.Snapshot;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each case is a diff, headed by what {@code Subject.probe} gives before and after and by what
 * stays unfinished, or by the reason for a refusal.
 */
@Timeout(180)
class HotSwapTest {
  /** The cases take the collectors in turn. */
  private static final Iterator<Collector> COLLECTORS =
      Stream.generate(() -> List.of(Collector.values())).flatMap(List::stream).iterator();

  private static final Path CASES = Repository.resolve("vm/src/test/resources/swap");

  /**
   * It compiles on the guest's thread, so the driver's loops are compiled when it says that it is
   * ready.
   */
  private static final Engine ENGINE =
      Engines.create(EngineOptions.of(ExecutionMode.COMPILE_EARLY));

  private static final Snapshot BOOT = Snapshot.load(ENGINE, Booted.IMAGE);

  @TempDir Path folder;

  @AfterAll
  static void close() {
    BOOT.close();
    ENGINE.close();
  }

  static List<String> applied() throws IOException {
    return casesIn("applied");
  }

  static List<String> refused() throws IOException {
    return casesIn("refused");
  }

  private static List<String> casesIn(String name) throws IOException {
    try (Stream<Path> files = Files.list(CASES.resolve(name))) {
      return files.map(file -> CASES.relativize(file).toString()).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("applied")
  void compiledCodeChangesUnderRunningThreads(String name) throws Exception {
    assertApplied(BOOT, name);
  }

  /** There the JDK's compiled code inlines the application's. */
  @ParameterizedTest
  @MethodSource("applied")
  @Tag("long")
  void likewiseInAnEngineForOneIsolate(String name) throws Exception {
    try (Engine engine =
        Engines.create(new EngineOptions(ExecutionMode.COMPILE_EARLY, false, true))) {
      assertApplied(Snapshot.load(engine, Booted.IMAGE), name);
    }
  }

  private void assertApplied(Snapshot snapshot, String name) throws Exception {
    String diff = Files.readString(CASES.resolve(name));
    List<String> heading = diff.lines().toList();
    Outcome outcome =
        drive(
            snapshot,
            diff,
            _ -> {},
            result ->
                assertEquals(
                    heading.stream().filter(line -> line.startsWith("unfinished: ")).toList(),
                    assertInstanceOf(SwapResult.Applied.class, result, result::toString)
                        .unfinished()
                        .stream()
                        .map(sentence -> "unfinished: " + sentence)
                        .toList()));
    assertEquals(
        new Outcome(0, heading.get(0) + "\n" + (heading.get(1) + "\n").repeat(2), ""), outcome);
  }

  @ParameterizedTest
  @MethodSource("refused")
  void aRefusalSaysWhyAndChangesNoClass(String name) throws Exception {
    String diff = Files.readString(CASES.resolve(name));
    String reason = diff.substring("reason: ".length(), diff.indexOf('\n'));
    assertUnchanged(
        drive(BOOT, diff, _ -> {}, result -> assertEquals(new SwapResult.Refused(reason), result)));
  }

  @Test
  void codeThatFailsVerificationIsRefused() throws Exception {
    String diff = Files.readString(CASES.resolve("applied/inlined-callee.diff"));
    Consumer<Map<String, byte[]>> returnAnInt =
        classes -> {
          byte[] bytes = classes.get("Subject");
          for (int i = 3; i < bytes.length; i++)
            if (bytes[i - 3] == (byte) 0xb8 && bytes[i] == (byte) 0xb0) bytes[i] = (byte) 0xac;
        };
    assertUnchanged(
        drive(
            BOOT,
            diff,
            returnAnInt,
            result ->
                assertTrue(
                    result.toString().contains("Subject: java.lang.VerifyError"),
                    result::toString)));
  }

  private static void assertUnchanged(Outcome outcome) {
    assertEquals(new Outcome(0, "before: old\nafter: old\nafter: old\n", ""), outcome);
  }

  private Outcome drive(
      Snapshot snapshot,
      String diff,
      Consumer<Map<String, byte[]>> damage,
      Consumer<SwapResult> check)
      throws Exception {
    Versions versions = Versions.compile(folder, diff, CASES.resolve("Driver.java"));
    IsolateOptions options =
        IsolateOptions.builder()
            .swappable(true)
            .heap(
                HeapOptions.builder()
                    .collector(COLLECTORS.next())
                    .initiatingOccupancy(0)
                    .maxHeap(24 << 20)
                    .verifyAfterCollection(true)
                    .build())
            .addAssertion(new AssertionSwitch(AssertionSwitch.Scope.ALL, "", true))
            .property("java.class.path", versions.before().toString())
            .build();
    try (PipedOutputStream signal = new PipedOutputStream();
        Guest guest =
            Guest.start(
                snapshot,
                options,
                Guest.allGrants().stdin(new PipedInputStream(signal)),
                Program.ofClass("Driver"))) {
      guest.awaitOutput("before");
      VmMethod probe =
          guest.isolate().loaders().definedClasses().stream()
              .filter(type -> type.name().equals("Subject"))
              .findAny()
              .orElseThrow()
              .method("probe", "()Ljava/lang/String;");
      assertNotSame(probe.baseline, probe.code, "it should have been compiled");
      Map<String, byte[]> classes = Versions.classesIn(versions.after());
      damage.accept(classes);
      check.accept(
          Swaps.request(
              guest.isolate(), List.of(new Batch(classes, null)), false, Callers.NO_LIMITS));
      signal.write(0);
      signal.flush();
      return guest.awaitOutcome();
    }
  }
}
