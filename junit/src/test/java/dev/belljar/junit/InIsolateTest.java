package dev.belljar.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

class InIsolateTest {
  private static int runs;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @InIsolate
  void eachRunHasFreshStatics(int number) {
    assertEquals(1, ++runs);
  }

  @Test
  void aBuildSurvivesWhatItsTestsDo() {
    Map<String, String> results = new TreeMap<>();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Unruly.class)).build(),
            new TestExecutionListener() {
              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                String message = result.getThrowable().map(Throwable::getMessage).orElse("");
                if (test.isTest())
                  results.put(test.getDisplayName(), result.getStatus() + " " + message);
              }
            });
    assertEquals(
        Map.of(
            "spins()", "FAILED cpu-limit: used more than 0.2 s of CPU time",
            "exits()", "FAILED exited: called System.exit(3)",
            "fails()", "FAILED expected: <0> but was: <1>",
            "assumes()", "ABORTED Assumption failed: no"),
        results);
    assertEquals(0, Unruly.setUps);
  }

  /** Surefire leaves nested classes out. */
  @InIsolate
  static class Unruly {
    static int setUps;

    @BeforeEach
    void count() {
      setUps++;
    }

    @Test
    @InIsolate(maxCpu = "200ms")
    void spins() {
      while (true) Thread.onSpinWait();
    }

    @Test
    void exits() {
      System.exit(3);
    }

    @Test
    void fails() {
      assertEquals(0, setUps);
    }

    @Test
    void assumes() {
      Assumptions.assumeTrue(setUps == 0, "no");
    }
  }
}
