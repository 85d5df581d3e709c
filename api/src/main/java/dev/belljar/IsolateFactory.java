package dev.belljar;

import java.util.function.Consumer;

/**
 * Makes isolates: an {@link Engine} from the freshly booted JDK, a {@link Snapshot} from the state
 * that it was frozen in. Nothing that one isolate does is visible to another.
 */
public sealed interface IsolateFactory extends AutoCloseable permits Engine, Snapshot {
  /**
   * Runs a program to its end in a new isolate, and closes that. An interrupt kills the guest: the
   * outcome is then {@link Outcome.Killed}, and the thread stays interrupted.
   */
  default Result run(Program program, Settings settings) {
    Isolate isolate = start(program, settings);
    try (isolate) {
      isolate.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return isolate.result().orElseThrow();
  }

  /** Starts a program in a new isolate, and returns at once. The caller closes the isolate. */
  Isolate start(Program program, Settings settings);

  /**
   * Makes an isolate that runs no program, but waits to be {@linkplain Isolate#instantiate called}.
   * The caller closes it.
   *
   * @throws IsolateEndedException if it ends before it is ready
   */
  Isolate open(Settings settings);

  /**
   * Makes a pool of at most so many isolates, each with an object of the class.
   *
   * @throws IllegalArgumentException if isolates are never reused, and a result has handles
   * @see Isolate#instantiate
   */
  default <T> Pool<T> pool(
      Class<T> type, String className, Settings settings, int size, Pool.Reuse reuse) {
    return new Pool<>(this, settings, type, className, size, reuse);
  }

  /**
   * Loads, verifies and links the classes on a class path once, for any number of isolates. No
   * guest code runs, so a program behaves as it would without the snapshot.
   *
   * @param classNames take only these and the classes that they lead to, up to 2,000; none means
   *     all
   * @throws IsolateEndedException if that passes one of the limits
   */
  Snapshot preload(Settings settings, String... classNames);

  /**
   * Opens an isolate, lets you call it, and freezes what that leaves in its heap. The preparation
   * runs on another thread, within the limits on a program's time. It must leave no thread running
   * and no file open. Objects that the host has passed in stop working.
   *
   * @throws IsolateEndedException if the isolate ends
   * @throws IllegalStateException if it cannot be frozen
   */
  Snapshot snapshot(Settings settings, Consumer<Isolate> preparation);

  @Override
  void close();
}
