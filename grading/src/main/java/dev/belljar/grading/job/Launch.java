package dev.belljar.grading.job;

import dev.belljar.Grants;
import dev.belljar.Isolate;
import dev.belljar.Program;
import dev.belljar.Result;
import dev.belljar.Settings;
import dev.belljar.grading.room.MemoryGuard;
import dev.belljar.grading.room.Room;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One attempt at one program: its isolate, with the files and the folder that it uses. */
final class Launch implements AutoCloseable {
  /** A job whose sources are compiled. */
  record Ready(Job job, List<Path> classPath, String main) {}

  private final Ready program;
  private final Settings.Builder settings;
  private final Deque<Closeable> streams = new ArrayDeque<>();
  private @Nullable Workspace workspace;
  private @Nullable Excerpt stderr;
  private @Nullable Starter starter;
  private @Nullable Isolate isolate;
  private MemoryGuard.@Nullable Ward ward;

  Launch(Ready program) {
    this.program = program;
    settings = program.job.settings().toBuilder().classPath(program.classPath);
  }

  /** The launch closes the stream once its guest has ended. */
  void readFrom(InputStream in) {
    streams.add(in);
    settings.stdin(in);
  }

  /** Likewise. The limit on output may now be far more than the host's heap could hold. */
  void writeTo(OutputStream out) {
    streams.add(out);
    stderr = new Excerpt(Job.MAX_LONE_STDERR);
    settings.stdout(out).stderr(stderr);
  }

  void start(Starter starter, Room room, Grants grants) throws IOException {
    this.starter = starter;
    Job job = program.job;
    if (job.stdinFile() != null) readFrom(Files.newInputStream(job.stdinFile()));
    if (job.stdoutFile() != null) writeTo(Files.newOutputStream(job.stdoutFile()));
    if (job.files().isEmpty() && job.collect().isEmpty()) {
      settings.grants(grants).workInTemporaryFolder(true);
    } else {
      workspace = new Workspace(job);
      settings.grants(grants.allowWrite(workspace.path())).workingDirectory(workspace.path());
    }
    isolate =
        starter.start(
            Program.mainClass(program.main, job.arguments().toArray(String[]::new)),
            settings.build());
    ward = room.watch(isolate, job.settings().limits());
  }

  /** Waits for the end, and closes the streams, which a partner then finds at their end too. */
  Report finish() throws IOException, InterruptedException {
    Isolate running = Objects.requireNonNull(isolate);
    running.await();
    release();
    // The times are final once the threads have left.
    Result result = running.await();
    Objects.requireNonNull(starter).noteRun(result.usage().cpuTime());
    Supplier<InputStream> errors = result::stderrBytes;
    if (stderr != null) {
      byte[] kept = stderr.take();
      errors = () -> new ByteArrayInputStream(kept);
    }
    return Report.of(
        result,
        errors,
        Objects.requireNonNull(ward).shortage(),
        workspace == null ? List.of() : workspace.collect());
  }

  private synchronized void release() throws IOException {
    if (isolate != null) isolate.close();
    if (ward != null) ward.close();
    while (!streams.isEmpty()) streams.pop().close();
  }

  @Override
  public void close() throws IOException {
    try (Workspace _ = workspace) {
      release();
    }
  }
}
