package dev.belljar.vm.outcome;

import org.jspecify.annotations.Nullable;

/** How an isolate ended. */
public sealed interface Ending {
  /** The guest halted, or its last thread that was not a daemon returned. */
  record Exited(int status) implements Ending {}

  /**
   * The guest's main method threw, and the guest then ended as {@code java} does, with status 1.
   */
  record Threw(Thrown thrown) implements Ending {}

  record Exceeded(Limit limit) implements Ending {}

  /** The host ended it. */
  record Killed(String reason) implements Ending {}

  /** The guest corrupted its own memory, or Belljar has a fault. */
  record Crashed(String reason, @Nullable Throwable cause) implements Ending {}

  /** Whether the guest was stopped in the middle of its work, with its memory intact. */
  default boolean isKill() {
    return this instanceof Exceeded || this instanceof Killed;
  }
}
