package dev.belljar.vm.differential;

import static dev.belljar.vm.options.ExecutionMode.COMPILE_ALL;
import static dev.belljar.vm.options.ExecutionMode.COMPILE_EARLY;
import static dev.belljar.vm.options.ExecutionMode.INTERPRET;
import static dev.belljar.vm.options.ExecutionMode.MIXED;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.belljar.vm.differential.InProcess.Sharing;
import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.options.ExecutionMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every program in vm/src/test/programs must print and exit as it does on HotSpot, in each
 * configuration that Belljar ships in. See docs/testing.md.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DifferentialTest {
  private List<GuestProgram> programs = List.of();

  @BeforeAll
  void findPrograms(@TempDir Path scratch) throws IOException {
    programs = GuestProgram.find(Pattern.compile(System.getProperty("programs", "")), scratch);
    assertFalse(programs.isEmpty(), "no program matches -Dprograms");
  }

  @Test
  void theCompilersProgramsNameWhatMustBeCompiled() {
    for (GuestProgram program : programs)
      assertFalse(
          program.name().startsWith("compiler/") && program.directive("compiled").isEmpty(),
          program.name());
  }

  @TestFactory
  Stream<DynamicTest> interpreted() {
    return suite(new InProcess(Sharing.SHARED, INTERPRET), programs);
  }

  @TestFactory
  Stream<DynamicTest> dedicated() {
    return suite(new InProcess(Sharing.DEDICATED, MIXED), programs);
  }

  @TestFactory
  Stream<DynamicTest> dedicatedCompiledEarly() {
    // Each engine compiles the JDK's code anew, which for the other groups takes long.
    return suite(
        new InProcess(Sharing.DEDICATED, COMPILE_EARLY),
        programs.stream().filter(program -> program.name().matches("(compiler|core)/.*")).toList());
  }

  @TestFactory
  Stream<DynamicTest> shared() {
    return suite(new InProcess(Sharing.SHARED, MIXED), programs);
  }

  @TestFactory
  Stream<DynamicTest> sharedCompiled() {
    return suite(new InProcess(Sharing.SHARED, COMPILE_ALL), programs);
  }

  @TestFactory
  Stream<DynamicTest> warm() {
    return suite(new InProcess(Sharing.WARM, COMPILE_EARLY), programs);
  }

  @TestFactory
  @Tag("long")
  Stream<DynamicTest> metered() {
    return suite(
        new Metered(),
        programs.stream().filter(program -> program.directive("unrepeatable").isEmpty()).toList());
  }

  @TestFactory
  Stream<DynamicTest> untunedHost() throws IOException {
    return suite(new UntunedHost(MIXED), programs);
  }

  @TestFactory
  Stream<DynamicTest> freshlyBooted() {
    return suite(
        new InProcess(Sharing.BOOTED, COMPILE_ALL),
        programs.stream().filter(program -> programs.indexOf(program) % 16 == 0).toList());
  }

  /** The JDK's own bootstrap methods must work too, since unusual call sites are left to them. */
  @TestFactory
  Stream<DynamicTest> withoutSpunCallSites() {
    System.setProperty("belljar.shortcuts", "false");
    return suite(
            new InProcess(Sharing.BOOTED, MIXED),
            programs.stream().filter(program -> program.name().endsWith("SpunCallSites")).toList())
        .onClose(() -> System.clearProperty("belljar.shortcuts"));
  }

  @TestFactory
  Stream<DynamicTest> stressed() {
    return stressSuite(new InProcess(Sharing.SHARED, COMPILE_EARLY), 1);
  }

  @TestFactory
  @Tag("long")
  Stream<DynamicTest> stressedHarder() {
    return Stream.of(Sharing.DEDICATED, Sharing.SHARED)
        .flatMap(
            sharing -> Stream.of(ExecutionMode.values()).map(mode -> new InProcess(sharing, mode)))
        .flatMap(subject -> stressSuite(subject, 20));
  }

  /** Each stressed program gets one of the other collectors, and those about memory get all. */
  @TestFactory
  Stream<DynamicTest> otherCollectors() {
    Subject subject = new InProcess(Sharing.SHARED, COMPILE_EARLY);
    List<Collector> others = List.copyOf(EnumSet.complementOf(EnumSet.of(Collector.SERIAL)));
    List<DynamicTest> tests = new ArrayList<>();
    for (GuestProgram program : programs) {
      for (Collector collector : others) {
        boolean isItsTurn =
            !program.directive("stress").isEmpty()
                && collector == others.get(programs.indexOf(program) % others.size());
        if ((isItsTurn || program.name().startsWith("memory/")) && allows(program, collector))
          tests.add(test(program, subject, flagsFor(program, collector)));
      }
    }
    return tests.stream().onClose(subject::close);
  }

  /** References are cleared and classes unloaded by a cycle as they are by a full collection. */
  @TestFactory
  Stream<DynamicTest> concurrentCycles() {
    Subject subject = new InProcess(Sharing.SHARED, MIXED);
    List<DynamicTest> tests = new ArrayList<>();
    for (GuestProgram program : programs) {
      if (!program.name().matches("memory/(Finalization|ReferenceStrengths|Unloading)")) continue;
      for (String collector : List.of("-XX:+UseConcMarkSweepGC", "-XX:+UseG1GC"))
        tests.add(
            test(
                program,
                subject,
                collector,
                "-XX:+ExplicitGCInvokesConcurrent",
                "-XX:+VerifyAfterGC"));
    }
    return tests.stream().onClose(subject::close);
  }

  @TestFactory
  @Tag("long")
  Stream<DynamicTest> everyCollector() {
    return Stream.of(Collector.values())
        .flatMap(
            collector -> {
              Subject subject = new InProcess(Sharing.SHARED, COMPILE_EARLY);
              return programs.stream()
                  .filter(program -> allows(program, collector))
                  .map(program -> test(program, subject, flagsFor(program, collector)))
                  .onClose(subject::close);
            });
  }

  /** A program that names a collector prints something about that one. */
  private static boolean allows(GuestProgram program, Collector collector) {
    return program.directive("flags").stream()
        .noneMatch(flag -> flag.matches("-XX:\\+Use.*GC") && !flag.endsWith(collector.flag()));
  }

  /** One concurrent cycle follows another. */
  private static String[] flagsFor(GuestProgram program, Collector collector) {
    List<String> flags = new ArrayList<>();
    Collections.addAll(
        flags,
        "-XX:+" + collector.flag(),
        "-XX:InitiatingHeapOccupancyPercent=0",
        "-XX:+VerifyAfterGC");
    for (String period : program.directive("stress")) flags.add("-XX:CollectEvery=" + period);
    return flags.toArray(String[]::new);
  }

  private Stream<DynamicTest> stressSuite(Subject subject, int intensity) {
    return programs.stream()
        .filter(program -> !program.directive("stress").isEmpty())
        .map(
            program -> {
              int period =
                  Math.ceilDiv(Integer.parseInt(program.directive("stress").getFirst()), intensity);
              return test(program, subject, "-XX:CollectEvery=" + period, "-XX:+VerifyAfterGC");
            })
        .onClose(subject::close);
  }

  private static Stream<DynamicTest> suite(Subject subject, List<GuestProgram> chosen) {
    return chosen.stream().map(program -> test(program, subject)).onClose(subject::close);
  }

  private static DynamicTest test(GuestProgram program, Subject subject, String... flags) {
    return dynamicTest(
        program.name(),
        () -> {
          try {
            program.compare(subject, flags);
          } catch (AssertionError e) {
            throw new AssertionError(
                program.name() + " " + String.join(" ", flags) + ": " + e.getMessage(), e);
          }
        });
  }
}
