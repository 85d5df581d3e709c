package dev.belljar.vm.host;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestClassPathTest {
  @Test
  void grantsOnlyJarsInOrBelowTheFolderOfTheJar(@TempDir Path root) throws IOException {
    Path lib = Files.createDirectories(root.resolve("app/lib"));
    Path wanted = Files.createFile(lib.resolve("a b.jar"));
    Path outside = Files.createFile(root.resolve("outside.jar"));
    Files.createFile(lib.resolve("notes.txt"));
    Files.createSymbolicLink(lib.resolve("link.jar"), outside);
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            "lib/a%20b.jar lib/ lib/notes.txt lib/link.jar ../outside.jar absent.jar %zz "
                + outside.toUri());
    Path jar = root.resolve("app/app.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();

    assertEquals(List.of(wanted.toRealPath()), ManifestClassPath.of(jar));
  }

  @Test
  void aFileThatIsNoJarGrantsNothing(@TempDir Path root) throws IOException {
    assertEquals(
        List.of(), ManifestClassPath.of(Files.writeString(root.resolve("app.jar"), "text")));
  }
}
