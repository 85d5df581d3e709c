package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Virtual threads are not threads of the system, but they still count against the limits. */
class VirtualThreadsTest {
  private static Result run(String how, Limits.Builder limits) {
    return Guests.ENGINE.run(
        Program.mainClass("Crowd", how), Guests.programs(limits.heap(32 << 20).threads(4)).build());
  }

  @Test
  void theHeapLimitBoundsTheirNumber() {
    Result result = run("waiting", Limits.builder());
    assertEquals(
        "unable to create virtual thread: the heap limit allows no more",
        result.stdout(),
        result.toString());
  }

  @Test
  void theHeapLimitBoundsTheirStacks() {
    Result result = run("deep", Limits.builder());
    assertEquals("overflowed", result.stdout(), result.toString());
  }

  @Test
  void theirCpuTimeIsCharged() {
    Result result = run("spinning", Limits.builder().cpu(Duration.ofMillis(500)));
    assertEquals(new Outcome.Exceeded(Outcome.Limit.CPU), result.outcome());
  }
}
