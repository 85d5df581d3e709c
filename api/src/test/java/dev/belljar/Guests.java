package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.nio.file.Path;
import java.util.Arrays;

/** The one engine that the tests share, and the programs that they run on it. */
final class Guests {
  static final Engine ENGINE = Engine.create();

  /** The classes of these tests, for guests that share an interface with them. */
  static final Path TEST_CLASSES = Jdk.locationOf(Guests.class);

  /** Programs that no linter would let through. */
  static final Path PROGRAMS = compile();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(ENGINE::close));
  }

  private Guests() {}

  private static Path compile() {
    Path classes = TEST_CLASSES.resolveSibling("guest-classes");
    Path sources = Repository.resolve("api/src/test/resources/guests");
    Jdk.compile(classes, Arrays.stream(sources.toFile().listFiles()).toList());
    return classes;
  }

  static Settings.Builder programs(Limits.Builder limits) {
    return Settings.builder().classPath(PROGRAMS).limits(limits.build());
  }

  static void assertNextGuestIsUntouched() {
    Result result = ENGINE.run(Program.mainClass("Witness"), programs(Limits.builder()).build());
    assertEquals(new Outcome.Exited(0), result.outcome(), result.stderr());
    assertEquals("null 0 5050", result.stdout());
  }
}
