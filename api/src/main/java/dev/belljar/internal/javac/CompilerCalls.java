package dev.belljar.internal.javac;

import dev.belljar.vm.host.file.TemporaryFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The host's view of {@link GuestCompiler}. */
public interface CompilerCalls {
  /** The host must not load this class, since it may lack the compiler's modules. */
  String GUEST = "dev.belljar.internal.javac.GuestCompiler";

  void open(List<String> classPath);

  Answer compile(Map<String, byte[]> sources, Map<String, byte[]> classFiles);

  /** Writes the guest's class files into a folder, which is needed until {@link #open} returns. */
  static TemporaryFolder install() throws IOException {
    TemporaryFolder folder = TemporaryFolder.create("compiler");
    try {
      for (String type :
          List.of(
              Answer.class.getName(),
              GUEST,
              GUEST + "$Source",
              GUEST + "$ClassFile",
              GUEST + "$Progress",
              GUEST + "$Literals")) {
        String name = type.replace('.', '/') + ".class";
        Path file = folder.path().resolve(name);
        Files.createDirectories(file.getParent());
        try (InputStream bytes = CompilerCalls.class.getResourceAsStream("/" + name)) {
          Files.copy(Objects.requireNonNull(bytes, name), file);
        }
      }
      return folder;
    } catch (IOException e) {
      folder.close();
      throw e;
    }
  }
}
