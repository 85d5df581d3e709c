package dev.belljar.vm.snapshot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.belljar.testing.Booted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootCacheTest {
  private Path folder;
  private int boots;

  @BeforeEach
  void chooseFolder(@TempDir Path temporary) {
    folder = temporary.resolve("cache");
  }

  private BootImage get(String build) {
    return new BootCache(new CacheFolder(folder), build, false)
        .get(
            () -> {
              boots++;
              return Booted.IMAGE;
            });
  }

  private Path onlyFile() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> all = files.toList();
      assertEquals(1, all.size());
      return all.getFirst();
    }
  }

  @Test
  void bootsOnceForEachBuild() throws IOException {
    assertNotNull(get("first"));
    assertArrayEquals(Booted.IMAGE.toBytes(), get("first").toBytes());
    assertEquals(1, boots);
    assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)));
    assertNotNull(get("other"));
    assertEquals(2, boots);
  }

  @Test
  void replacesADamagedFile() throws IOException {
    assertNotNull(get("build"));
    byte[] sound = Files.readAllBytes(onlyFile());
    byte[] flipped = sound.clone();
    flipped[sound.length / 2] ^= 1;
    for (byte[] damaged : List.of(new byte[0], Arrays.copyOf(sound, sound.length - 1), flipped)) {
      Files.write(onlyFile(), damaged);
      assertArrayEquals(Booted.IMAGE.toBytes(), get("build").toBytes());
      assertArrayEquals(sound, Files.readAllBytes(onlyFile()));
    }
  }

  @Test
  void ignoresAFolderThatOthersCanWriteTo() throws IOException {
    assertNotNull(get("build"));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertNull(get("build"));
  }

  @Test
  void ignoresAFolderOfAnotherUser() throws IOException {
    assertNotNull(get("build"));
    int owner = (Integer) Files.getAttribute(folder, "unix:uid");
    assertNotNull(new BootCache(new CacheFolder(folder, owner), "build", false).get());
    assertNull(new BootCache(new CacheFolder(folder, owner + 1), "build", false).get());
  }

  @Test
  void doesNotBootIfItCannotStore() throws IOException {
    Files.createFile(folder);
    folder = folder.resolve("below");
    assertNull(get("build"));
    assertEquals(0, boots);
  }
}
