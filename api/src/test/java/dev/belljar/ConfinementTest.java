package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a guest without grants learns of its host, and what it is told when it is denied. */
class ConfinementTest {
  private static String run(Grants grants, String... arguments) {
    Settings settings = Guests.programs(Limits.builder()).grants(grants).build();
    Result result = Guests.ENGINE.run(Program.mainClass("Nosy", arguments), settings);
    assertEquals(new Outcome.Exited(0), result.outcome(), result.stderr());
    return result.stdout();
  }

  @Test
  void theHostsUserMachineAndProcessesAreHidden() {
    assertEquals(
        """
        true
        guest guest guest
        guest
        {} localhost
        0 Optional.empty
        [] []
        -1.0 -1.0 -1.0
        true
        """,
        run(Grants.none(), "facts"));
  }

  @Test
  void theGrantsOfTheirVariablesShowTheUserAndHome() {
    String real = System.getProperty("user.name") + " " + System.getProperty("user.home");
    assertEquals(real, run(Grants.all(), "user"));
    assertEquals(real, run(Grants.none().allowEnv("USER").allowEnv("HOME"), "user"));
    assertEquals(
        "guest " + System.getProperty("user.home"), run(Grants.none().allowEnv("HOME"), "user"));
  }

  @ParameterizedTest
  @CsvSource({
    "delete, write",
    "deleteIfExists, write",
    "copyFrom, read",
    "copyTo, write",
    "pourInto, write",
    "moveFrom, write",
    "moveTo, write",
    "makeFolders, write",
    "makeTemporary, write",
    "touch, write",
    "protect, write",
    "link, write",
    "size, read",
    "list, read",
    "walk, read",
    "check, read"
  })
  void aDenialNamesTheGrantThatTheWholeOperationNeeds(
      String how, String grant, @TempDir Path folder) {
    Path denied = folder.resolve("denied");
    String message = run(Grants.none(), how, denied.toString());
    assertTrue(message.contains("needs --allow-" + grant + "=" + denied), message);
  }
}
