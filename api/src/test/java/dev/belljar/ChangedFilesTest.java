package dev.belljar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every version of a file here has the same size and the same time of modification. */
class ChangedFilesTest {
  private static final Settings COMPILER =
      Settings.of(Limits.builder().cpu(Limits.FOREVER).time(Limits.FOREVER).build());

  @TempDir static Path versions;
  @TempDir Path folder;

  @BeforeAll
  static void compileTwoVersions() throws IOException {
    for (String version : List.of("1", "2")) {
      Path source =
          Files.writeString(
              versions.resolve("Library.java"),
              "package lib; public class Library { public static final int N = " + version + "; }");
      Jdk.compile(versions.resolve(version), List.of(source));
      Jdk.jar(versions.resolve(version + ".jar"), versions.resolve(version));
    }
  }

  private Path write(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setLastModifiedTime(Files.write(file, content), FileTime.fromMillis(0));
  }

  private Path writeClass(String entry, int version) throws Exception {
    write(
        entry + "/lib/Library.class",
        Files.readAllBytes(versions.resolve(version + "/lib/Library.class")));
    // A class file that is read within a tick of its last change is never trusted.
    Thread.sleep(20);
    return folder.resolve(entry);
  }

  private Path writeJar(int version) throws IOException {
    return write("library.jar", Files.readAllBytes(versions.resolve(version + ".jar")));
  }

  private static void assertOutdatedBy(Callable<?> change, Path... classPath) throws Exception {
    try (Snapshot snapshot =
        Guests.ENGINE.preload(Settings.builder().classPath(classPath).build(), "lib.Library")) {
      assertTrue(snapshot.isCurrent());
      change.call();
      assertFalse(snapshot.isCurrent());
    }
  }

  @Test
  void aSnapshotNoticesAnOverwrittenClassOrJar() throws Exception {
    assertOutdatedBy(() -> writeClass("classes", 2), writeClass("classes", 1));
    assertOutdatedBy(() -> writeJar(2), writeJar(1));
  }

  @Test
  void aSnapshotNoticesAClassThatNowComesFirst() throws Exception {
    assertOutdatedBy(
        () -> writeClass("empty", 2), Files.createDirectory(folder.resolve("empty")), writeJar(1));
    assertOutdatedBy(() -> writeClass("absent", 2), folder.resolve("absent"), writeJar(1));
  }

  @Test
  void aSnapshotNoticesALinkThatIsPointedElsewhere() throws Exception {
    Path other = writeClass("other", 2);
    Path link = Files.createSymbolicLink(folder.resolve("link"), writeClass("classes", 1));
    assertOutdatedBy(
        () -> {
          Files.delete(link);
          return Files.createSymbolicLink(link, other);
        },
        link);
  }

  @Test
  void aCompilationNoticesItsSourceItsLibrariesAndItsOwnClasses() throws Exception {
    String text = "void main() { IO.print(lib.Library.N + 1); }";
    Path source = write("Main.java", text.getBytes(UTF_8));
    Settings settings = COMPILER.toBuilder().classPath(folder).build();
    List<Change> changes =
        List.of(
            _ -> writeClass(".", 1),
            _ -> writeClass(".", 2),
            _ -> write("Main.java", text.replace('1', '2').getBytes(UTF_8)),
            compilation -> Files.delete(compilation.classes().resolve("Main.class")));
    for (Change change : changes) {
      Compilation compilation = Guests.ENGINE.compile(source, settings);
      try (compilation) {
        assertEquals(change.equals(changes.getFirst()), compilation.mainClass().isEmpty());
        Files.createTempFile(folder, "unrelated", ".txt");
        assertTrue(compilation.isCurrent());
        change.make(compilation);
        assertFalse(compilation.isCurrent());
      }
      assertFalse(Files.exists(compilation.classes()));
    }
  }

  private interface Change {
    void make(Compilation compilation) throws Exception;
  }

  @Test
  void aFailureToWriteIsNotBlamedOnTheSource() throws Exception {
    Path source = write("Main.java", "void main() {}".getBytes(UTF_8));
    Settings fullDisk = Settings.of(COMPILER.limits().toBuilder().bytesWritten(1).build());
    try (Compilation compilation = Guests.ENGINE.compile(source, fullDisk)) {
      assertEquals(Optional.empty(), compilation.mainClass());
      assertTrue(compilation.isHostFault());
      assertFalse(compilation.isCurrent());
    }
  }
}
