package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A guest for each limit, and for each way to resist a kill. */
class UnrulyGuestsTest {
  private static final Duration SHORT = Duration.ofMillis(300);

  @AfterEach
  void theNextGuestIsUntouched() {
    Guests.assertNextGuestIsUntouched();
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/unruly/busy.txt")
  void aBusyGuestMeetsTheCpuLimit(String how) {
    Result result = run(how, Limits.builder().heap(32 << 20).cpu(SHORT));
    assertEquals(new Outcome.Exceeded(Outcome.Limit.CPU), result.outcome(), result.stderr());
    assertEquals("", result.stdout());
    assertTrue(result.usage().cpuTime().compareTo(SHORT) >= 0);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/unruly/stuck.txt")
  @ValueSource(strings = {"spin", "read"})
  void aStuckGuestMeetsTheTimeLimit(String how) throws IOException {
    try (PipedOutputStream silent = new PipedOutputStream()) {
      Settings settings =
          Guests.programs(Limits.builder().time(SHORT)).stdin(new PipedInputStream(silent)).build();
      Result result = Guests.ENGINE.run(Program.mainClass("Unruly", how), settings);
      assertEquals(new Outcome.Exceeded(Outcome.Limit.TIME), result.outcome(), result.stderr());
      assertEquals("", result.stdout());
      assertTrue(result.usage().wallTime().compareTo(SHORT) >= 0);
    }
  }

  @Test
  void aGuestWhoseOutputIsNotReadMeetsTheTimeLimit() throws IOException {
    try (PipedInputStream unread = new PipedInputStream()) {
      Settings settings =
          Guests.programs(Limits.builder().time(SHORT))
              .stdout(new PipedOutputStream(unread))
              .build();
      assertEquals(
          new Outcome.Exceeded(Outcome.Limit.TIME),
          Guests.ENGINE.run(Program.mainClass("Unruly", "flood"), settings).outcome());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flood", "floodErrors"})
  void outputStopsAtItsLimit(String how) {
    Result result = run(how, Limits.builder().output(10_000));
    assertEquals(new Outcome.Exceeded(Outcome.Limit.OUTPUT), result.outcome());
    assertEquals(10_000, result.stdout().length() + result.stderr().length());
  }

  @ParameterizedTest
  @CsvSource({
    "fillHeap, Java heap space",
    "hugeArray, Java heap space",
    "internStrings, Java heap space",
    "fillDirectMemory, direct buffer memory",
    "defineClasses, Metaspace",
    "defineModules, Metaspace",
    "passHugeString, Metaspace",
    "startThreads, native thread"
  })
  void aGreedyGuestRunsOutOfMemory(String how, String message) {
    Result result =
        run(
            how,
            Limits.builder()
                .heap(16 << 20)
                .directMemory(4 << 20)
                .classMetadata(1 << 20)
                .threads(8));
    GuestException error =
        assertInstanceOf(Outcome.OutOfMemory.class, result.outcome(), result.toString())
            .exception();
    assertTrue(error.getMessage().contains(message), error.getMessage());
    assertTrue(result.usage().peakHeapBytes() <= 16 << 20);
  }

  @Test
  void aPageThatIsCutOffItsFileHarmsOnlyItsGuest() {
    assertEquals("caught\n", run("touchCutOffMapping", Limits.builder()).stdout());
    Outcome hot = run("churnCutOffMapping", Limits.builder()).outcome();
    assertTrue(hot.toString().matches(".*(InternalError|no longer in its file).*"), hot.toString());
  }

  @Test
  void aGuestCannotUseUpTheEnginesClasses() {
    Result result =
        run(
            "makeArrayClasses",
            Limits.builder().cpu(Duration.ofMinutes(1)).time(Duration.ofMinutes(2)));
    assertInstanceOf(Outcome.OutOfMemory.class, result.outcome(), result.toString());
  }

  @Test
  void heldMonitorsCountAsClassMetadata() {
    assertEquals(
        new Outcome.Killed("it holds too many monitors"),
        run("holdMonitors", Limits.builder().classMetadata(1 << 20)).outcome());
  }

  @Test
  void theLimitOnThreadsCountsTheMainThreadButNotTheJdks() {
    assertEquals("1\n2\n3\n", run("startThreads", Limits.builder().threads(4)).stdout());
  }

  @ParameterizedTest
  @CsvSource({
    "recurse, java.lang.StackOverflowError",
    "hugeStack, java.lang.StackOverflowError",
    "openFiles, java.io.FileNotFoundException",
    "fillDisk, java.io.IOException"
  })
  void otherLimitsThrowTheUsualException(String how, String type) {
    Result result =
        run(how, Limits.builder().extraStack(1 << 20).openFiles(20).bytesWritten(1 << 20));
    GuestException thrown =
        assertInstanceOf(Outcome.Threw.class, result.outcome(), result.toString()).exception();
    assertEquals(type, thrown.typeName(), result.stderr());
    assertTrue(
        Arrays.stream(thrown.getStackTrace())
            .anyMatch(frame -> "Unruly.java".equals(frame.getFileName())));
  }

  @ParameterizedTest
  @CsvSource({"exit, 3", "halt, 4"})
  void exitEndsOnlyTheGuest(String how, int status) {
    assertEquals(new Outcome.Exited(status), run(how, Limits.builder()).outcome());
  }

  @Test
  void theHostCanKillAtAnyMoment() throws InterruptedException {
    for (int micros = 0; micros < 20_000; micros += 500) {
      try (Isolate isolate =
          Guests.ENGINE.start(
              Program.mainClass("Unruly", "spinOnManyThreads"),
              Guests.programs(Limits.builder()).build())) {
        assertEquals(Optional.empty(), isolate.await(Duration.ofNanos(1000L * micros)));
        isolate.kill();
        assertInstanceOf(Outcome.Killed.class, isolate.await().outcome());
      }
    }
  }

  @Test
  void anInterruptKillsTheProgramAndIsKept() {
    Thread.currentThread().interrupt();
    Result result = run("spin", Limits.builder());
    assertTrue(Thread.interrupted());
    assertInstanceOf(Outcome.Killed.class, result.outcome());
  }

  private static Result run(String how, Limits.Builder limits) {
    return Guests.ENGINE.run(Program.mainClass("Unruly", how), Guests.programs(limits).build());
  }
}
