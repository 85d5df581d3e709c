package dev.belljar.vm.host.stream;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Runs calls that no signal can end, such as reading an embedder's stream or resolving a name, so
 * that a kill can walk away from them. A task sees only host buffers, so it is harmless once
 * abandoned.
 */
public final class HelperThreads {
  /** A call to the host's class library. */
  public interface Task<T> extends Callable<T> {
    @Override
    T call() throws IOException;
  }

  private final Set<Future<?>> awaited = new HashSet<>();
  private @Nullable ExecutorService pool;
  private boolean stopped;

  public <T> T call(Task<T> task) throws PosixException {
    return await(start(task));
  }

  public synchronized <T> Future<T> start(Task<T> task) throws PosixException {
    if (stopped) {
      throw new PosixException(Errno.ECANCELED);
    }
    if (pool == null) {
      pool =
          Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("belljar-io").factory());
    }
    return pool.submit(task);
  }

  /** Waits for a task. Cancelling the task ends the wait at once. */
  private <T> T await(Future<T> result) throws PosixException {
    synchronized (this) {
      if (stopped) {
        result.cancel(true);
      }
      awaited.add(result);
    }
    try {
      return result.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PosixException(Errno.ECANCELED);
    } catch (CancellationException e) {
      throw new PosixException(Errno.ECANCELED);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause
          ? PosixException.of(cause)
          : new PosixException(Errno.EIO);
    } finally {
      synchronized (this) {
        awaited.remove(result);
      }
    }
  }

  public synchronized void stop() {
    stopped = true;
    for (Future<?> result : awaited) {
      result.cancel(true);
    }
    if (pool != null) {
      pool.shutdownNow();
    }
  }
}
