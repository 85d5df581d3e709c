package dev.belljar.internal.deploy;

import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Isolate;
import org.jspecify.annotations.Nullable;

/** A plugin or an application in an isolate of its own, from its start until it is retired. */
public interface Version<V extends Version<V>> {
  Isolate isolate();

  /**
   * Waits until this version can take the work, or throws and leaves the previous one as it was.
   * Killing the isolate ends the wait.
   */
  void prepare(@Nullable V previous) throws InterruptedException;

  /**
   * Follows {@link #prepare}, however that ended, and returns at once.
   *
   * @param replaces whether new work now goes to this version
   */
  void conclude(@Nullable V previous, boolean replaces);

  /**
   * Takes no more work, and waits for what it has. Returns whether that was finished in time.
   *
   * @param last whether no version follows
   */
  boolean drain(boolean last) throws InterruptedException;

  /** Whether this is the version's proper end, which calls for no restart. */
  default boolean isFinishedBy(Ending ending) {
    return false;
  }

  /** Called often while it is the current version. */
  default void maintain() {}
}
