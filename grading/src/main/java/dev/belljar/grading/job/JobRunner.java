package dev.belljar.grading.job;

import dev.belljar.Compilation;
import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.Javac;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.grading.room.Room;
import dev.belljar.grading.room.Warmth;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs, as many at once as memory allows. It keeps their compiled sources and their {@link
 * Starter}s for later ones.
 */
public final class JobRunner implements AutoCloseable {
  private static final int MAX_SOURCES = 4096;
  private static final int MAX_PROGRAMS = 256;
  private static final int MAX_COMPILERS = 2;
  private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(5);

  private record SourceKey(List<Path> classPath, List<Path> sources) {}

  private record ProgramKey(List<Path> classPath, String main) {
    ProgramKey(Launch.Ready program) {
      this(program.classPath(), program.main());
    }
  }

  private final Grants grants;
  private final boolean allowsEffects;
  private final Engine engine;
  private final Shelf<List<Path>, OpenCompiler> compilers = new Shelf<>(MAX_COMPILERS, 0);
  private final Shelf<SourceKey, Compiled> sources =
      new Shelf<>(MAX_SOURCES, Runtime.getRuntime().maxMemory() / 16);
  private final Shelf<ProgramKey, Starter> starters =
      new Shelf<>(MAX_PROGRAMS, Runtime.getRuntime().maxMemory() / 16);
  private final Room room = new Room(this::dropCaches);
  private final Warmth warmth = new Warmth();

  /** Each job holds it for reading, so that closing can wait until they have cleaned up. */
  private final ReadWriteLock running = new ReentrantReadWriteLock();

  private volatile boolean closed;

  /**
   * @param engine is closed with the runner
   * @param grants hold for all jobs
   */
  public JobRunner(Engine engine, Grants grants) {
    this.engine = engine;
    this.grants = grants;
    allowsEffects = grants.allowEffects();
  }

  private void dropCaches() {
    compilers.clear();
    starters.clear();
  }

  /** Whatever goes wrong on the host's side is this job's result, and no later job's. */
  public Report run(Job job, long line) throws InterruptedException {
    running.readLock().lock();
    try {
      return compileAndRun(job);
    } catch (IllegalArgumentException e) {
      return Report.invalid(line, e);
    } catch (UncheckedIOException | IllegalStateException e) {
      return Report.notRun(
          closed ? Verdict.KILLED : Verdict.CRASHED, String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException | Error fault) {
      return Report.notRun(Verdict.CRASHED, fault.toString());
    } finally {
      running.readLock().unlock();
    }
  }

  private Report compileAndRun(Job job) throws IOException, InterruptedException {
    Job other = job.interactor();
    try (var own = borrowClasses(job);
        var others = other == null ? null : borrowClasses(other)) {
      if (own != null && own.value().failed()) return Report.notCompiled(own.value().compilation);
      if (others != null && others.value().failed())
        return Report.notRun(Verdict.INVALID, "the interactor does not compile")
            .with(Report.notCompiled(others.value().compilation), 1);
      return runUntilWarm(ready(job, own), other == null ? null : ready(other, others));
    }
  }

  /** Null if the job has no sources. */
  private Shelf<SourceKey, Compiled>.@Nullable Loan borrowClasses(Job job)
      throws InterruptedException {
    if (job.sources().isEmpty()) return null;
    SourceKey key = new SourceKey(job.settings().classPath(), job.sources());
    return sources.borrow(key, () -> compile(key));
  }

  private Compiled compile(SourceKey key) throws InterruptedException {
    Limits limits = room.compilerLimits();
    Settings settings = Settings.builder().classPath(key.classPath).limits(limits).build();
    try (var _ = room.take(limits);
        var loan =
            compilers.borrow(key.classPath, () -> new OpenCompiler(engine.javac(settings)))) {
      return new Compiled(loan.value().javac.compile(key.sources));
    }
  }

  private static Launch.Ready ready(Job job, Shelf<SourceKey, Compiled>.@Nullable Loan classes) {
    List<Path> classPath = new ArrayList<>(job.settings().classPath());
    String main = job.main();
    if (classes != null) {
      Compilation compilation = classes.value().compilation;
      classPath.addFirst(compilation.classes());
      if (main == null) main = compilation.mainClass().orElseThrow();
    }
    return new Launch.Ready(job, classPath, Objects.requireNonNull(main));
  }

  private Report runUntilWarm(Launch.Ready program, Launch.@Nullable Ready interactor)
      throws IOException, InterruptedException {
    Limits limits = program.job().settings().limits();
    try (var _ =
        interactor == null
            ? room.take(limits)
            : room.take(limits, interactor.job().settings().limits())) {
      Warmth.Attempts attempts = warmth.begin(new ProgramKey(program), limits.cpu());
      while (true) {
        Report report = interactor == null ? runAlone(program) : runJoined(program, interactor);
        Report partner = report.interactor();
        boolean passedLimit =
            report.verdict() == Verdict.CPU_LIMIT
                || (partner != null && partner.verdict() == Verdict.CPU_LIMIT);
        if (!passedLimit || !isRepeatable(program.job()) || !attempts.allowAnother())
          return report.with(partner, attempts.count());
      }
    }
  }

  /** A pipe or a device cannot be read or written a second time. */
  private boolean isRepeatable(Job job) {
    return !allowsEffects
        && (job.stdinFile() == null || Files.isRegularFile(job.stdinFile()))
        && (job.stdoutFile() == null
            || Files.isRegularFile(job.stdoutFile())
            || job.stdoutFile().equals(Path.of("/dev/null")));
  }

  private Report runAlone(Launch.Ready program) throws IOException, InterruptedException {
    try (var starter = borrowStarter(program);
        Launch launch = new Launch(program)) {
      launch.start(starter.value(), room, grants);
      return launch.finish();
    }
  }

  private Shelf<ProgramKey, Starter>.Loan borrowStarter(Launch.Ready program)
      throws InterruptedException {
    return starters.borrow(
        new ProgramKey(program),
        () ->
            new Starter(
                engine,
                Settings.builder().classPath(program.classPath()).grants(grants).build(),
                program.main()));
  }

  private Report runJoined(Launch.Ready program, Launch.Ready interactor)
      throws IOException, InterruptedException {
    try (var firstStarter = borrowStarter(program);
        var secondStarter = borrowStarter(interactor);
        Launch first = new Launch(program);
        Launch second = new Launch(interactor)) {
      join(first, second);
      join(second, first);
      second.start(secondStarter.value(), room, grants);
      first.start(firstStarter.value(), room, grants);
      FutureTask<Report> other = new FutureTask<>(second::finish);
      Thread.ofPlatform().name("belljar-interactor").daemon().start(other);
      return first.finish().with(other.get(), 1);
    } catch (ExecutionException e) {
      throw new IllegalStateException("the interactor failed: " + e.getCause(), e);
    }
  }

  private static void join(Launch writer, Launch reader) throws IOException {
    Pipe pipe = Pipe.open();
    writer.writeTo(Channels.newOutputStream(pipe.sink()));
    reader.readFrom(Channels.newInputStream(pipe.source()));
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
      starters.clear();
      sources.clear();
    }
  }

  /** A compiler notices changed jars by itself, and holds little of the host's heap. */
  private record OpenCompiler(Javac javac) implements Shelf.Item {
    @Override
    public boolean isCurrent() {
      return true;
    }

    @Override
    public long weight() {
      return 0;
    }

    @Override
    public void close() {
      javac.close();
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

    boolean failed() {
      return compilation.mainClass().isEmpty();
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
