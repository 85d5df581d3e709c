package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Outcome;
import org.junit.jupiter.api.Test;

class InspectCommandTest {
  @Test
  void jarsNeedNoOptionAndFaultsSetTheStatus() {
    Outcome outcome =
        Command.of(Belljar.LAUNCHER, "inspect", Belljar.library("picocli"), "absent.jar").run();
    assertEquals(2, outcome.status(), outcome.stderr());
    assertTrue(outcome.stdout().startsWith("entries: 2\n"), outcome.stdout());
  }
}
