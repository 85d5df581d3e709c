package dev.belljar.grading.job;

import dev.belljar.Compilation;
import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.Isolate;
import dev.belljar.IsolateEndedException;
import dev.belljar.Limits;
import dev.belljar.Outcome;
import dev.belljar.Program;
import dev.belljar.Result;
import dev.belljar.Settings;
import dev.belljar.Snapshot;
import dev.belljar.grading.room.MemoryGuard;
import dev.belljar.grading.room.Room;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs the jobs of a batch, as many at once as memory allows, and keeps what later ones can use:
 * compiled sources and loaded classes.
 */
public final class JobRunner implements AutoCloseable {
  private static final int MAX_PROGRAMS = 256;
  private static final int MAX_SOURCES = 4096;

  /** Making a snapshot costs about as much as this many runs save by it. */
  private static final int RUNS_BEFORE_SNAPSHOT = 2;

  private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(5);

  private record ProgramKey(List<Path> classPath, String main, List<String> options) {}

  private record SourceKey(List<Path> classPath, Path source) {}

  private final Grants grants;
  private final Engine engine = Engine.create();
  private final Shelf<ProgramKey, Loaded> programs;
  private final Shelf<SourceKey, Compiled> sources;
  private final Room room;
  private final Limits compilerLimits;

  /** Each job holds it for reading, so that closing can wait until they have cleaned up. */
  private final ReadWriteLock running = new ReentrantReadWriteLock();

  private volatile boolean closed;

  public JobRunner(Grants grants) {
    this.grants = grants;
    // Half of the host's heap is for the jobs' input and output.
    long hostHeap = Runtime.getRuntime().maxMemory();
    programs = new Shelf<>(MAX_PROGRAMS, hostHeap / 3);
    sources = new Shelf<>(MAX_SOURCES, hostHeap / 16);
    room = new Room(programs::clear);
    compilerLimits = room.compilerLimits();
  }

  /** Whatever goes wrong on the host's side is this job's result, and no later job's. */
  public Report run(Job job, long line) throws InterruptedException {
    running.readLock().lock();
    try {
      Path source = job.source();
      return source == null
          ? run(job, job.classPath(), Objects.requireNonNull(job.main()))
          : compileAndRun(job, source);
    } catch (IllegalArgumentException e) {
      return Report.invalid(line, e);
    } catch (UncheckedIOException | IllegalStateException e) {
      return Report.notRun(
          closed ? Verdict.KILLED : Verdict.CRASHED, String.valueOf(e.getMessage()));
    } catch (RuntimeException | Error fault) {
      return Report.notRun(Verdict.CRASHED, fault.toString());
    } finally {
      running.readLock().unlock();
    }
  }

  private Report compileAndRun(Job job, Path source) throws InterruptedException {
    try (var loan =
        sources.borrow(
            new SourceKey(job.classPath(), source), () -> compile(source, job.classPath()))) {
      Compilation compilation = loan.value().compilation;
      if (compilation.mainClass().isEmpty()) return Report.notCompiled(compilation);
      List<Path> classPath = new ArrayList<>(job.classPath());
      classPath.addFirst(compilation.classes());
      return run(job, classPath, compilation.mainClass().get());
    }
  }

  private Compiled compile(Path source, List<Path> classPath) throws InterruptedException {
    try (var _ = room.take(compilerLimits)) {
      return new Compiled(
          engine.compile(
              source, Settings.builder().classPath(classPath).limits(compilerLimits).build()));
    }
  }

  private Report run(Job job, List<Path> classPath, String main) throws InterruptedException {
    Settings.Builder builder =
        Settings.builder()
            .classPath(classPath)
            .grants(grants)
            .limits(job.limits())
            .options(job.options().toArray(String[]::new))
            .stdin(job.stdin());
    if (job.collector() != null) builder.collector(job.collector());
    if (job.pauseGoal() != null) builder.pauseGoal(job.pauseGoal());
    Settings settings = builder.build();
    Program program = Program.mainClass(main, job.arguments().toArray(String[]::new));
    try (var _ = room.take(job.limits());
        var loan = programs.borrow(new ProgramKey(classPath, main, job.options()), Loaded::new);
        Isolate isolate = loan.value().start(main, program, settings);
        MemoryGuard.Ward ward = room.watch(isolate, job.limits())) {
      isolate.await();
      isolate.close();
      // The times are final once the threads have left.
      Result result = isolate.await();
      String shortage = ward.shortage();
      return shortage != null && result.outcome() instanceof Outcome.Killed
          ? Report.crashed(result, shortage)
          : Report.of(result);
    }
  }

  /** Kills the jobs that are running, and deletes what was kept. */
  @Override
  public synchronized void close() {
    if (closed) return;
    closed = true;
    try (room) {
      engine.close();
      if (running.writeLock().tryLock(CLOSING_PATIENCE.toMillis(), TimeUnit.MILLISECONDS))
        running.writeLock().unlock();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      programs.clear();
      sources.clear();
    }
  }

  /** A program that has been run, with a snapshot of its classes once it has been run often. */
  private final class Loaded implements Shelf.Item {
    private int runs;
    private volatile @Nullable Snapshot snapshot;

    Isolate start(String main, Program program, Settings settings) {
      Snapshot loaded = countRun(main, settings);
      try {
        if (loaded != null) return loaded.start(program, settings);
      } catch (IllegalArgumentException heapTooSmallForIt) {
        // The engine's own snapshot is smaller.
      }
      return engine.start(program, settings);
    }

    private synchronized @Nullable Snapshot countRun(String main, Settings settings) {
      if (runs++ != RUNS_BEFORE_SNAPSHOT) return snapshot;
      try {
        snapshot = engine.preload(settings.toBuilder().limits(Limits.defaults()).build(), main);
      } catch (IsolateEndedException
          | IllegalStateException
          | IllegalArgumentException cannotBePreloaded) {
        // It runs without a snapshot.
      } catch (UncheckedIOException hostFault) {
        runs = 0;
      }
      return snapshot;
    }

    @Override
    public boolean isCurrent() {
      Snapshot loaded = snapshot;
      return loaded == null || loaded.isCurrent();
    }

    @Override
    public long weight() {
      Snapshot loaded = snapshot;
      return loaded == null
          ? 0
          : loaded.footprint().hostHeapBytes() + loaded.footprint().nativeBytes();
    }

    @Override
    public void close() {
      Snapshot loaded = snapshot;
      if (loaded != null) loaded.close();
    }
  }

  private static final class Compiled implements Shelf.Item {
    /** About what the stamps of its files take. */
    private static final long STAMPS = 4 << 10;

    private final Compilation compilation;
    private final long weight;

    Compiled(Compilation compilation) {
      this.compilation = compilation;
      weight = STAMPS + compilation.result().stderr().length();
    }

    @Override
    public boolean isCurrent() {
      return compilation.isCurrent();
    }

    @Override
    public long weight() {
      return weight;
    }

    @Override
    public void close() {
      compilation.close();
    }
  }
}
