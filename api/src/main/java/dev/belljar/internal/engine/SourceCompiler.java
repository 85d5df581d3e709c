package dev.belljar.internal.engine;

import dev.belljar.internal.files.Inputs;
import dev.belljar.vm.host.file.TemporaryFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The host's side of one run of {@link CompilerMain}: its folders, and the files that it read. */
public final class SourceCompiler implements AutoCloseable {
  /** By name: the host must not load it, since it may lack the compiler's modules. */
  public static final String MAIN = "dev.belljar.internal.engine.CompilerMain";

  private static final List<String> MEMBERS = List.of("", "$Source", "$Output", "$Progress");

  private final Inputs inputs;
  private final Path classes;
  private final @Nullable TemporaryFolder ownClasses;

  /**
   * @param classes null for a temporary folder
   */
  public SourceCompiler(Path source, List<Path> classPath, @Nullable Path classes)
      throws IOException {
    inputs = new Inputs(Stream.concat(Stream.of(source), classPath.stream()).toList());
    if (classes == null) {
      ownClasses = TemporaryFolder.create("classes");
      this.classes = ownClasses.path();
    } else {
      ownClasses = null;
      this.classes = Files.createDirectories(classes.toAbsolutePath());
    }
  }

  /**
   * Writes the class files of {@link #MAIN} for a guest to run. Each compilation gets its own,
   * since the system may clean away a temporary folder that is kept.
   */
  public static void install(Path folder) throws IOException {
    for (String member : MEMBERS) {
      String name = MAIN.replace('.', '/') + member + ".class";
      Files.createDirectories(folder.resolve(name).getParent());
      try (InputStream bytes = SourceCompiler.class.getResourceAsStream("/" + name)) {
        Files.copy(Objects.requireNonNull(bytes, name), folder.resolve(name));
      }
    }
  }

  /** Whether an exit status says that the source is right or wrong. */
  public static boolean isVerdict(int status) {
    return status == 0 || status == CompilerMain.ERRORS;
  }

  public Path classes() {
    return classes;
  }

  /** Takes what the compiler printed, and returns the main class if there is one. */
  public Optional<String> finish(String printed) {
    inputs.addPackages(linesAfter(CompilerMain.PACKAGE, printed).toList());
    if (ownClasses != null) inputs.addOutput(classes);
    return linesAfter(CompilerMain.MAIN_CLASS, printed).findFirst();
  }

  private static Stream<String> linesAfter(String prefix, String printed) {
    return printed
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()));
  }

  public boolean isCurrent() {
    return inputs.areCurrent();
  }

  @Override
  public void close() {
    if (ownClasses != null) ownClasses.close();
  }
}
