package dev.belljar.vm.snapshot;

import dev.belljar.vm.outcome.Ending;
import org.jspecify.annotations.Nullable;

/** An isolate could not be frozen. */
public final class SnapshotException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Ending ending;

  SnapshotException(String message, @Nullable Ending ending) {
    super(message, ending instanceof Ending.Crashed crash ? crash.cause() : null);
    this.ending = ending;
  }

  /** How the isolate ended, if it did so before it could be frozen. */
  public @Nullable Ending ending() {
    return ending;
  }
}
