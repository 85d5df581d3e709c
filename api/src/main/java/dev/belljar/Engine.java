package dev.belljar;

import dev.belljar.internal.engine.SourceCompiler;
import dev.belljar.vm.host.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Belljar's entry point. It holds what isolates share: the booted JDK, and the machine code made
 * from it. That is what makes later isolates fast, so make one engine and keep it.
 */
public final class Engine implements IsolateFactory {
  private static final String INTERNAL_PACKAGE = "jdk.internal.misc";

  private final Origin origin;

  private Engine() {
    origin = Origin.boot();
  }

  /**
   * Makes an engine. Booting the JDK takes seconds, so the result is kept in {@code
   * ~/.cache/belljar}, or under {@code XDG_CACHE_HOME}. Set the system property {@code
   * belljar.cache} to the empty string to keep nothing.
   *
   * @throws IllegalStateException if the host JVM lacks the {@code --add-exports} option, which the
   *     message spells out
   */
  public static Engine create() {
    Module belljar = Engine.class.getModule();
    if (!Object.class.getModule().isExported(INTERNAL_PACKAGE, belljar)) {
      throw new IllegalStateException(
          "Belljar needs this option on the command line of the JVM that it runs in: --add-exports java.base/"
              + INTERNAL_PACKAGE
              + "="
              + (belljar.isNamed() ? belljar.getName() : "ALL-UNNAMED"));
    }
    return new Engine();
  }

  @Override
  public Isolate start(Program program, Settings settings) {
    return origin.start(program, settings);
  }

  @Override
  public Isolate open(Settings settings) {
    return origin.open(settings);
  }

  @Override
  public Snapshot preload(Settings settings, String... classNames) {
    return origin.preload(settings, List.of(classNames));
  }

  @Override
  public Snapshot snapshot(Settings settings, Consumer<Isolate> preparation) {
    return origin.prepare(settings, preparation);
  }

  /**
   * Compiles one source file with the JDK's compiler, which runs as a guest under the settings'
   * limits. It sees the file and the settings' class path, and runs no annotation processor. As
   * with {@code java File.java}, the file may have any name.
   *
   * @param source a file in UTF-8, or in UTF-16 with a byte order mark
   * @param classes the folder for the class files, which is made if need be
   * @throws java.io.UncheckedIOException if that folder cannot be made
   */
  public Compilation compile(Path source, Path classes, Settings settings) {
    return compileInto(source.toAbsolutePath(), Objects.requireNonNull(classes), settings);
  }

  /**
   * As {@link #compile(Path, Path, Settings)}, into a temporary folder. The caller closes the
   * result, which deletes that.
   */
  public Compilation compile(Path source, Settings settings) {
    return compileInto(source.toAbsolutePath(), null, settings);
  }

  private Compilation compileInto(Path source, @Nullable Path classes, Settings settings) {
    try (ScratchFolder program = new ScratchFolder("compiler")) {
      SourceCompiler.install(program.path());
      SourceCompiler compiler = new SourceCompiler(source, settings.classPath(), classes);
      try {
        Grants grants = Grants.none().allowRead(source).allowWrite(compiler.classes());
        for (Path entry : settings.classPath()) grants = grants.allowRead(entry);
        return new Compilation(
            compiler,
            run(
                Program.mainClass(
                    SourceCompiler.MAIN,
                    source.toString(),
                    compiler.classes().toString(),
                    Settings.joined(settings.classPath())),
                Settings.builder()
                    .classPath(program.path())
                    .limits(settings.limits())
                    .grants(grants)
                    .build()));
      } catch (RuntimeException | Error e) {
        compiler.close();
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot prepare to compile " + source + ": " + e, e);
    }
  }

  /** Closes every isolate that is still open. The engine and its snapshots can make no more. */
  @Override
  public void close() {
    origin.closeEngine();
  }
}
