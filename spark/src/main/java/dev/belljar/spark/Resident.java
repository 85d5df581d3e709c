package dev.belljar.spark;

import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.files.ScratchFolder;
import dev.belljar.grading.batch.Batch;
import dev.belljar.grading.job.JobRunner;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What an executor keeps for all its tasks, so that each finds the others' code compiled. */
final class Resident {
  static final Resident INSTANCE = new Resident();

  private final Cleaner cleaner = Cleaner.create();
  private final Set<ScratchFolder> folders = ConcurrentHashMap.newKeySet();
  private volatile boolean isStopping;

  // Made when first needed. Guarded by this.
  private @Nullable Engine engine;
  private @Nullable JobRunner runner;
  private @Nullable Batch batch;

  private Resident() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
  }

  synchronized Engine engine() {
    if (engine == null) engine = Engine.create();
    return engine;
  }

  synchronized Batch batch() {
    if (batch == null) batch = new Batch(runner = new JobRunner(engine(), Grants.none()));
    return batch;
  }

  /** Returns a new folder, which is deleted once its owner is unreachable. */
  ScratchFolder folderFor(Object owner) throws IOException {
    ScratchFolder folder = ScratchFolder.create();
    folders.add(folder);
    cleaner.register(owner, () -> delete(folder));
    return folder;
  }

  private void delete(ScratchFolder folder) {
    if (folders.remove(folder)) folder.close();
  }

  /**
   * Call it before a guest's failure becomes a result. Stopping the executor or the task kills
   * guests too, and Spark must then run the task again.
   */
  void checkWanted() {
    if (isStopping || Thread.currentThread().isInterrupted())
      throw new CancellationException("The task or its executor is being stopped");
  }

  private synchronized void stop() {
    isStopping = true;
    if (runner != null) runner.close();
    if (engine != null) engine.close();
    folders.forEach(this::delete);
  }
}
