package dev.belljar.vm.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JdkImageTest {
  @Test
  void agreesWithTheJdksOwnReader() throws IOException {
    try (JdkImage image = new JdkImage()) {
      for (String module : new String[] {"java.base", "java.sql"}) {
        for (String name : ModuleLayer.boot().findModule(module).orElseThrow().getPackages()) {
          assertEquals(module, image.moduleOf(name.replace('.', '/')), name);
        }
        byte[] expected =
            Files.readAllBytes(Path.of(URI.create("jrt:/" + module + "/module-info.class")));
        assertArrayEquals(expected, image.read(module, "module-info.class"));
      }
      assertNull(image.moduleOf("java"));
      assertNull(image.moduleOf("java.lang"));
      assertNull(image.read("java.sql", "java/lang/Object.class"));
    }
  }
}
