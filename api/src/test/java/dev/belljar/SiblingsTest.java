package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Isolates of one snapshot share classes, but what one does never changes how another links. */
class SiblingsTest {
  @TempDir static Path classes;
  private static Settings settings;
  private static Snapshot snapshot;

  @BeforeAll
  static void freeze() throws IOException {
    Path source = Repository.resolve("api/src/test/resources/siblings/Sibling.java");
    Jdk.tool(
        "javac", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "-d", classes, source);
    Files.move(classes.resolve("Sibling$Absent.class"), classes.resolve("absent"));
    settings = Settings.builder().classPath(classes).build();
    try (Snapshot loaded = Guests.ENGINE.preload(settings)) {
      snapshot =
          loaded.snapshot(settings, isolate -> isolate.statics(Runnable.class, "Sibling").run());
    }
  }

  @AfterAll
  static void close() {
    snapshot.close();
  }

  @ParameterizedTest
  @CsvSource({
    "verification, NoClassDefFoundError",
    "access, IllegalAccessError",
    "loader, NoClassDefFoundError"
  })
  void whatOneIsolateMadeWorkStillFailsInTheNext(String what, String error) {
    for (int i = 0; i < 2; i++) {
      Result prepared = snapshot.run(Program.mainClass("Sibling", what, "prepared"), settings);
      assertEquals("worked", prepared.stdout(), prepared.toString());
      assertEquals(error, snapshot.run(Program.mainClass("Sibling", what), settings).stdout());
    }
  }
}
