package dev.belljar.internal.engine;

import dev.belljar.vm.outcome.Ending;

/** The isolate ended before it had done what it was asked to. */
public final class EndedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Ending ending;

  public EndedException(Ending ending) {
    super(null, null, false, false);
    this.ending = ending;
  }

  public Ending ending() {
    return ending;
  }
}
