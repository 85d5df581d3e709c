package dev.belljar.cli;

import dev.belljar.Compilation;
import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.Isolate;
import dev.belljar.IsolateEndedException;
import dev.belljar.Limits;
import dev.belljar.Program;
import dev.belljar.Settings;
import dev.belljar.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the jobs of a batch, and keeps what later ones can use: compiled sources and loaded classes.
 */
final class JobRunner implements AutoCloseable {
  private static final int MAX_PROGRAMS = 256;
  private static final int MAX_SOURCES = 4096;

  /** Making a snapshot costs about as much as this many runs save by it. */
  private static final int RUNS_BEFORE_SNAPSHOT = 2;

  /** Not the job's own: a limit that suits a small program would stop the compiler. */
  private static final Limits COMPILER_LIMITS =
      Limits.builder()
          .heap(512 << 20)
          .cpu(Duration.ofSeconds(60))
          .time(Duration.ofSeconds(120))
          .output(1 << 20)
          .build();

  private record ProgramKey(List<Path> classPath, String main) {}

  /** The versions are the sizes and times of the source file and of the class path's entries. */
  private record SourceKey(Path source, List<Path> classPath, List<Object> versions) {}

  private final Grants grants;
  private final Engine engine = Engine.create();
  private final Shelf<ProgramKey, Loaded> programs = new Shelf<>(MAX_PROGRAMS);
  private final Shelf<SourceKey, Compiled> sources = new Shelf<>(MAX_SOURCES);
  private volatile boolean closed;

  JobRunner(Grants grants) {
    this.grants = grants;
  }

  /**
   * @throws UsageException if the job turns out to be invalid
   */
  Report run(Job job) {
    try {
      Path source = job.source();
      if (source == null) return run(job, job.classPath(), Objects.requireNonNull(job.main()));
      return sources.with(
          keyOf(source, job.classPath()), Compiled::new, compiled -> compiled.run(job, source));
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    } catch (UncheckedIOException | IllegalStateException e) {
      return Report.notRun(closed ? "killed" : "crashed", String.valueOf(e.getMessage()));
    }
  }

  private Report run(Job job, List<Path> classPath, String main) {
    Settings settings =
        Settings.builder()
            .classPath(classPath)
            .grants(grants)
            .limits(job.limits())
            .stdin(job.stdin())
            .build();
    Program program = Program.mainClass(main, job.arguments().toArray(String[]::new));
    try (Isolate isolate =
        programs.with(
            new ProgramKey(classPath, main),
            Loaded::new,
            loaded -> loaded.start(main, program, settings))) {
      isolate.await();
      isolate.close(); // The times are final once the threads have left.
      return Report.of(isolate.await());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Report.notRun("killed", "the batch was interrupted");
    }
  }

  private static SourceKey keyOf(Path source, List<Path> classPath) {
    List<Object> versions = new ArrayList<>();
    try {
      for (Path file : Stream.concat(Stream.of(source), classPath.stream()).toList())
        if (Files.isRegularFile(file))
          versions.add(Files.readAttributes(file, "size,lastModifiedTime,fileKey"));
    } catch (IOException e) {
      throw new UsageException("field 'source': " + e);
    }
    return new SourceKey(source, classPath, versions);
  }

  @Override
  public synchronized void close() {
    closed = true;
    try (programs;
        sources) {
      engine.close();
    }
  }

  /** A program that has been run, with a snapshot of its classes once it has been run often. */
  private final class Loaded extends Shelf.Item {
    private int runs;
    private @Nullable Snapshot snapshot;

    synchronized Isolate start(String main, Program program, Settings settings) {
      if (snapshot != null && !snapshot.isCurrent()) discard();
      if (runs++ == RUNS_BEFORE_SNAPSHOT) snapshot = preload(main, settings);
      try {
        if (snapshot != null) return snapshot.start(program, settings);
      } catch (IllegalArgumentException heapTooSmallForIt) {
        // The engine's own snapshot is smaller.
      }
      return engine.start(program, settings);
    }

    private @Nullable Snapshot preload(String main, Settings settings) {
      try {
        return engine.preload(
            Settings.builder().classPath(settings.classPath()).grants(grants).build(), main);
      } catch (IsolateEndedException | IllegalStateException runsWithoutOne) {
        return null;
      }
    }

    @Override
    synchronized void discard() {
      if (snapshot != null) snapshot.close();
      snapshot = null;
      runs = 0;
    }
  }

  /** A source file's classes, which the first job that needs them compiles. */
  private final class Compiled extends Shelf.Item {
    private @Nullable Path folder;
    private @Nullable Compilation compilation;

    Report run(Job job, Path source) {
      List<Path> classPath = new ArrayList<>(job.classPath());
      Compilation done;
      synchronized (this) {
        if (folder == null) folder = newFolder();
        if (compilation == null)
          compilation =
              engine.compile(
                  source,
                  folder,
                  Settings.builder().classPath(classPath).limits(COMPILER_LIMITS).build());
        classPath.addFirst(folder);
        done = compilation;
      }
      return done.mainClass()
          .map(main -> JobRunner.this.run(job, classPath, main))
          .orElseGet(() -> Report.compileError(done.result()));
    }

    private static Path newFolder() {
      try {
        return Files.createTempDirectory("belljar-classes");
      } catch (IOException e) {
        throw new UncheckedIOException("cannot make a folder for compiled classes: " + e, e);
      }
    }

    @Override
    synchronized void discard() {
      if (folder == null) return;
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      } catch (IOException e) {
        System.err.println("belljar: cannot delete " + folder + ": " + e);
      }
    }
  }
}
