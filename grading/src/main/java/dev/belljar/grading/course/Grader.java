package dev.belljar.grading.course;

import dev.belljar.Compilation;
import dev.belljar.Engine;
import dev.belljar.files.ScratchFolder;
import dev.belljar.files.Sources;
import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.room.Room;
import dev.belljar.grading.trial.Libraries;
import dev.belljar.grading.trial.Rig;
import dev.belljar.grading.trial.Subject;
import dev.belljar.grading.trial.TestResult;
import dev.belljar.grading.trial.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Grades submissions. Workers compile and test, while a clerk for each submission collects. */
public final class Grader implements AutoCloseable {
  /** Hears from several threads at once. */
  public interface Listener {
    void tested(String submission, TestResult result) throws IOException;

    void graded(Grade grade) throws IOException;
  }

  /**
   * A submission's own tests and archives, and the files through which it could configure the
   * libraries.
   */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "(^|/)(src/test/|junit-platform\\.properties|mockito-extensions/"
              + "|META-INF/services/org\\.(junit|assertj))|\\.(jar|zip)$");

  private static final long CLOSING_SECONDS = 5;

  private final Course course;
  private final Suite suite;
  private final Libraries libraries;
  private final Engine engine;
  private final boolean ownsEngine;
  private final Room room;
  private final Compiler compiler;
  private final Future<Rig> rig;
  private final ExecutorService workers;
  private final ExecutorService clerks;
  private volatile boolean closed;

  /**
   * @param parallel the most isolates to run at once
   * @throws IllegalArgumentException if the tests cannot be used
   */
  public Grader(Course course, int parallel) throws IOException {
    this(course, parallel, null);
  }

  /**
   * @param shared an engine that outlives the grader, or null for one of its own
   */
  public Grader(Course course, int parallel, @Nullable Engine shared) throws IOException {
    this.course = course;
    suite = new Suite(course.tests());
    libraries = new Libraries(course.libraries(), suite.resourceNames());
    ownsEngine = shared == null;
    engine = shared == null ? Engine.create() : shared;
    room = new Room(() -> {});
    compiler = new Compiler(engine, room, libraries.forCompiling());
    workers = pool("belljar-worker-", parallel);
    clerks = pool("belljar-clerk-", parallel + 1);
    rig =
        workers.submit(
            () ->
                new Rig(
                    engine,
                    room,
                    libraries,
                    course.limits(),
                    course.grants(),
                    course.seeds(),
                    course.files()));
  }

  private static ExecutorService pool(String name, int size) {
    return Executors.newFixedThreadPool(size, Thread.ofPlatform().name(name, 1).daemon().factory());
  }

  /** See {@link Libraries#replaced}. */
  public List<Path> replacedLibraries() {
    return libraries.replaced();
  }

  /** Returns when each has its grade. */
  public void grade(List<Submission> submissions, Listener listener)
      throws IOException, InterruptedException {
    var finished = new ExecutorCompletionService<Boolean>(clerks);
    for (Submission submission : submissions)
      finished.submit(() -> new Grading(submission, listener).run());
    try {
      for (int i = 0; i < submissions.size(); i++) await(finished.take());
    } catch (IOException | InterruptedException | RuntimeException e) {
      if (!closed) throw e;
    }
  }

  private static <T> T await(Future<T> future) throws IOException, InterruptedException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) throw cause;
      if (e.getCause() instanceof RuntimeException cause) throw cause;
      throw new IllegalStateException(e.getCause());
    }
  }

  /** The work on one submission. */
  private final class Grading {
    private final Submission submission;
    private final Listener listener;
    private final List<TestResult> results = new ArrayList<>();
    private final @Nullable Coverage coverage = course.measuresCoverage() ? new Coverage() : null;

    Grading(Submission submission, Listener listener) {
      this.submission = submission;
      this.listener = listener;
    }

    boolean run() throws IOException, InterruptedException {
      Grade.Lines lines = null;
      try (ScratchFolder folder = ScratchFolder.create()) {
        Map<String, byte[]> classFiles = install(folder);
        if (classFiles != null) {
          test(folder.path(), onWorker(() -> suite.buildFor(classFiles, compiler)));
          if (coverage != null) lines = coverage.lines();
        }
      }
      if (!closed) listener.graded(new Grade(submission.name(), results, lines));
      return true;
    }

    /** Returns the submission's class files, or null once it has reported why there are none. */
    private @Nullable Map<String, byte[]> install(ScratchFolder folder)
        throws IOException, InterruptedException {
      Project project;
      try {
        project = Project.read(submission.path(), LEFT_OUT.asPredicate().negate());
        for (var file : project.resources().entrySet())
          Files.write(folder.placeFor(file.getKey()), file.getValue());
        write(project.classFiles(), folder);
      } catch (IllegalArgumentException | IOException e) {
        String problem = e instanceof IOException ? e.toString() : e.getMessage();
        report(TestResult.notRun("", Verdict.INVALID, String.valueOf(problem)));
        return null;
      }
      if (!project.classFiles().isEmpty()) return project.classFiles();
      Map<String, byte[]> all = project.sources().files();
      Sources sources =
          project
              .sources()
              .filter(name -> !suite.replaces(name, all.getOrDefault(name, new byte[0])));
      try (Compilation compilation = onWorker(() -> compiler.compile(sources, Map.of()))) {
        if (compilation.mainClass().isEmpty()) {
          report(Compiler.failure(compilation));
          return null;
        }
        Map<String, byte[]> classFiles = compilation.classFiles();
        try {
          write(classFiles, folder);
          return classFiles;
        } catch (IOException e) {
          report(TestResult.notRun("", Verdict.CRASHED, "cannot write its classes: " + e));
          return null;
        }
      }
    }

    private void write(Map<String, byte[]> classFiles, ScratchFolder folder) throws IOException {
      for (var file : classFiles.entrySet())
        Files.write(
            folder.placeFor(file.getKey()),
            coverage == null
                ? file.getValue()
                : coverage.instrument(file.getKey(), file.getValue()));
    }

    private void test(Path classes, Suite.Build build) throws IOException, InterruptedException {
      for (TestResult failure : build.failures()) report(failure);
      Subject subject = new Subject(build::read, classes, coverage == null ? null : coverage::add);
      Rig ready = await(rig);
      Rig.Plan plan = onWorker(() -> ready.discover(subject, build.classNames()));
      for (TestResult failure : plan.failures()) report(failure);
      List<Future<Map<String, TestResult>>> running = new ArrayList<>();
      for (Unit unit : Unit.in(ready, subject, plan.nodes()))
        running.add(workers.submit(unit::run));
      Set<String> reported = new HashSet<>();
      for (var unit : running)
        for (var result : await(unit).entrySet())
          if (reported.add(result.getKey())) report(result.getValue());
      if (results.isEmpty())
        report(TestResult.notRun("", Verdict.INVALID, "JUnit finds no test in " + course.tests()));
    }

    private <T> T onWorker(Callable<T> work) throws IOException, InterruptedException {
      return await(workers.submit(work));
    }

    /** What closing cuts short is no result. */
    private void report(TestResult result) throws IOException {
      results.add(result);
      if (!closed) listener.tested(submission.name(), result);
    }
  }

  /** Stops what is running, and deletes all temporary files. */
  @Override
  public synchronized void close() {
    if (closed) return;
    closed = true;
    try (libraries;
        room) {
      clerks.shutdownNow();
      workers.shutdownNow();
      if (ownsEngine) engine.close();
      compiler.close();
      if (rig.state() == Future.State.SUCCESS) rig.resultNow().close();
      workers.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS);
      clerks.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
