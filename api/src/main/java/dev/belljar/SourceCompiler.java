package dev.belljar;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs {@link CompilerMain} as a guest, from a folder that holds a copy of its class file. */
final class SourceCompiler implements AutoCloseable {
  /** By name: the host must not load it, since it may lack the compiler's modules. */
  private static final String MAIN = "dev.belljar.internal.CompilerMain";

  private static final String FILE = MAIN.replace('.', '/') + ".class";

  private final Engine engine;
  private @Nullable Path folder;

  SourceCompiler(Engine engine) {
    this.engine = engine;
  }

  Compilation compile(Path source, Path classes, Settings settings) {
    Grants grants = Grants.none().allowRead(source).allowWrite(classes);
    for (Path entry : settings.classPath()) grants = grants.allowRead(entry);
    try {
      Files.createDirectories(classes);
      Result result =
          engine.run(
              Program.mainClass(
                  MAIN,
                  source.toString(),
                  classes.toString(),
                  Settings.joined(settings.classPath())),
              Settings.builder()
                  .classPath(folder())
                  .limits(settings.limits())
                  .grants(grants)
                  .build());
      return new Compilation(Optional.of(result.stdout()).filter(_ -> result.succeeded()), result);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot prepare to compile " + source + ": " + e, e);
    }
  }

  private synchronized Path folder() throws IOException {
    if (folder != null) return folder;
    Path made = Files.createTempDirectory("belljar-compiler");
    Files.createDirectories(made.resolve(FILE).getParent());
    try (InputStream bytes = Engine.class.getResourceAsStream("/" + FILE)) {
      Files.copy(Objects.requireNonNull(bytes, FILE), made.resolve(FILE));
    }
    folder = made;
    return made;
  }

  @Override
  public synchronized void close() {
    if (folder == null) return;
    for (Path path = folder.resolve(FILE);
        path != null && path.startsWith(folder);
        path = path.getParent()) path.toFile().delete();
    folder = null;
  }
}
