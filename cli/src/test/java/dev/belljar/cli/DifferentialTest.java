package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every program in vm/src/test/programs must print and exit as it does on HotSpot.
 *
 * <p>The programs of one mode share an engine. That is much cheaper than a process each, and it
 * shows whether an isolate leaves something behind for the next. The test is in this module because
 * a program's flags are a command line.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DifferentialTest {
  private List<GuestProgram> programs = List.of();

  @BeforeAll
  void findPrograms(@TempDir Path scratch) throws IOException {
    programs = GuestProgram.find(Pattern.compile(System.getProperty("programs", "")), scratch);
    assertFalse(programs.isEmpty(), "no program matches -Dprograms");
  }

  @TestFactory
  Stream<DynamicTest> interpreted() {
    return suite(ExecutionMode.INTERPRET, program -> true, program -> List.of());
  }

  @TestFactory
  Stream<DynamicTest> mixed() {
    return suite(ExecutionMode.MIXED, program -> true, program -> List.of());
  }

  @TestFactory
  Stream<DynamicTest> compiled() {
    return suite(ExecutionMode.COMPILE_ALL, program -> true, program -> List.of());
  }

  @TestFactory
  Stream<DynamicTest> compiledEarly() {
    return suite(ExecutionMode.COMPILE_EARLY, program -> true, program -> List.of());
  }

  /** The other suites start from a snapshot wherever a program's options allow it. */
  @TestFactory
  Stream<DynamicTest> freshlyBooted() {
    return suite(
        ExecutionMode.COMPILE_ALL,
        program -> programs.indexOf(program) % 16 == 0,
        program -> List.of(),
        /* restores= */ false);
  }

  /** The JDK's own bootstrap methods must work too, since unusual call sites are left to them. */
  @TestFactory
  Stream<DynamicTest> withoutSpunCallSites() {
    System.setProperty("belljar.shortcuts", "false");
    return suite(
            ExecutionMode.MIXED,
            program -> program.name().endsWith("SpunCallSites"),
            program -> List.of(),
            /* restores= */ false)
        .onClose(() -> System.clearProperty("belljar.shortcuts"));
  }

  @TestFactory
  Stream<DynamicTest> stressed() {
    return stressSuite(ExecutionMode.COMPILE_EARLY, 1);
  }

  @TestFactory
  @Tag("long")
  Stream<DynamicTest> stressedHarder() {
    return Stream.of(ExecutionMode.values()).flatMap(mode -> stressSuite(mode, 20));
  }

  private Stream<DynamicTest> stressSuite(ExecutionMode mode, int intensity) {
    return suite(
        mode,
        program -> !program.directive("stress").isEmpty(),
        program -> {
          int period =
              Math.ceilDiv(Integer.parseInt(program.directive("stress").getFirst()), intensity);
          return List.of("-XX:CollectEvery=" + period, "-XX:+VerifyAfterGC");
        });
  }

  private Stream<DynamicTest> suite(
      ExecutionMode mode,
      Predicate<GuestProgram> selection,
      Function<GuestProgram, List<String>> options) {
    return suite(mode, selection, options, /* restores= */ true);
  }

  private Stream<DynamicTest> suite(
      ExecutionMode mode,
      Predicate<GuestProgram> selection,
      Function<GuestProgram, List<String>> options,
      boolean restores) {
    Engine booting = Engines.create(EngineOptions.of(mode));
    Engine restoring = Engines.create(EngineOptions.of(mode));
    Snapshot snapshot = restores ? Snapshot.load(restoring, Booted.IMAGE) : null;
    Function<Request.Run, Guest> starter =
        request ->
            snapshot != null && snapshot.supports(request.isolate())
                ? Guest.start(snapshot, request.isolate(), Guest.allGrants(), request.program())
                : Guest.start(booting, request.isolate(), request.program());
    return programs.stream()
        .filter(selection)
        .map(
            program ->
                dynamicTest(
                    program.name(), () -> compare(program, starter, options.apply(program))))
        .onClose(
            () -> {
              if (snapshot != null) snapshot.close();
              restoring.close();
              booting.close();
            });
  }

  private static void compare(
      GuestProgram program, Function<Request.Run, Guest> starter, List<String> options)
      throws InterruptedException {
    Outcome expected = program.onHotSpot();
    assertFalse(
        expected.stdout().isEmpty(), program.name() + " prints nothing on HotSpot: " + expected);

    List<String> words = new ArrayList<>(options);
    words.addAll(program.commandLine());
    Request.Run request = (Request.Run) RunParser.parse(words, null);
    Outcome actual;
    try (Guest guest = starter.apply(request)) {
      actual = guest.awaitOutcome();
    } catch (AssertionError e) {
      throw new AssertionError(program.name() + ": " + e.getMessage(), e);
    }
    String context =
        program.name() + (actual.stderr().isEmpty() ? "" : ", stderr:\n" + actual.stderr());
    assertIterableEquals(linesOf(expected), linesOf(actual), context);
    assertEquals(expected.status(), actual.status(), context);
  }

  private static List<String> linesOf(Outcome outcome) {
    return List.of(outcome.stdout().split("\n", -1));
  }
}
