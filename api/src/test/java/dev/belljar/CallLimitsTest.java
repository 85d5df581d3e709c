package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The limits on what a single call writes. */
class CallLimitsTest {
  interface Scribe {
    void print(int bytes);

    void printOnAnotherThread(int bytes) throws InterruptedException;

    void printAround(int bytes, Runnable between);

    void store(int bytes) throws IOException;

    String text(int length);
  }

  static final class GuestScribe implements Scribe {
    @Override
    public void print(int bytes) {
      System.out.print(text(bytes));
    }

    @Override
    public void printOnAnotherThread(int bytes) throws InterruptedException {
      Thread thread = new Thread(() -> print(bytes));
      thread.start();
      thread.join();
    }

    @Override
    public void printAround(int bytes, Runnable between) {
      print(bytes);
      between.run();
      print(bytes);
    }

    @Override
    public void store(int bytes) throws IOException {
      Files.write(Path.of(System.getProperty("java.io.tmpdir"), "file"), new byte[bytes]);
    }

    @Override
    public String text(int length) {
      return "x".repeat(length);
    }
  }

  private static final Limits LIMITS =
      Limits.builder().callOutput(100).callBytesWritten(10_000).output(1000).build();

  private final Isolate isolate =
      Guests.ENGINE.open(Settings.builder().classPath(Guests.TEST_CLASSES).limits(LIMITS).build());
  private final Scribe scribe = isolate.instantiate(Scribe.class, GuestScribe.class.getName());

  @AfterEach
  void close() {
    isolate.close();
  }

  private void assertEndsAfter(int bytes, Executable call) {
    assertEquals(
        new Outcome.Exceeded(Outcome.Limit.OUTPUT),
        assertThrows(IsolateEndedException.class, call).outcome());
    assertEquals(bytes, isolate.stdout().length());
  }

  @Test
  void eachCallHasItsOwnOutput() {
    for (int i = 0; i < 3; i++) scribe.print(100);
    assertEndsAfter(400, () -> scribe.print(101));
  }

  @Test
  void callsAddUpToTheIsolatesOutput() {
    for (int i = 0; i < 11; i++) scribe.print(90);
    assertEndsAfter(1000, () -> scribe.print(90));
  }

  @Test
  void theGuestsOwnThreadsCountForTheCall() {
    assertEndsAfter(100, () -> scribe.printOnAnotherThread(101));
  }

  @Test
  void callsThatOverlapAreNotChargedForEachOther() {
    scribe.printAround(50, () -> CompletableFuture.runAsync(() -> scribe.print(100)).join());
    assertEquals(200, isolate.stdout().length());
  }

  @Test
  void aCallThatWritesTooMuchFailsAndTheNextStartsAfresh() throws IOException {
    String message = assertThrows(IOException.class, () -> scribe.store(10_001)).getMessage();
    assertTrue(
        message.contains("the call's limit is 10000 bytes (Limits.callBytesWritten)"), message);
    for (int i = 0; i < 3; i++) scribe.store(10_000);
  }

  @Test
  void aHandleHasItsOwnLimitsForCallsButNotForTheIsolate() {
    Scribe wordy =
        isolate.withLimits(scribe, LIMITS.toBuilder().callOutput(500).valueSize(200).build());
    wordy.print(500);
    assertThrows(ValueException.class, () -> wordy.text(200));
    assertEquals(200, scribe.text(200).length());
    Limits smallerHeap = LIMITS.toBuilder().heap(16 << 20).build();
    assertThrows(IllegalArgumentException.class, () -> isolate.withLimits(scribe, smallerHeap));
    assertEndsAfter(
        1000, () -> isolate.withLimits(wordy, Limits.FOREVER, Limits.FOREVER).print(501));
  }
}
