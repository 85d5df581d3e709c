package dev.belljar;

import org.jspecify.annotations.Nullable;

/** How an isolate ended. */
public sealed interface Outcome {
  /**
   * The program returned from {@code main}, or called {@code System.exit} or {@code halt}.
   *
   * @param status the exit status, which is 1 if the main class could not be found
   */
  record Exited(int status) implements Outcome {}

  /**
   * The main method threw.
   *
   * @param exception a copy of what it threw
   */
  record Threw(GuestException exception) implements Outcome {}

  /**
   * The main method threw an {@code OutOfMemoryError}, or something that one caused. That is how
   * the limits on heap, direct memory, class metadata and threads show.
   *
   * @param exception a copy of what it threw
   */
  record OutOfMemory(GuestException exception) implements Outcome {}

  /**
   * The guest was killed for passing a limit.
   *
   * @param limit which one
   */
  record Exceeded(Limit limit) implements Outcome {}

  /**
   * The host killed or closed the isolate, or interrupted a call.
   *
   * @param reason in words
   */
  record Killed(String reason) implements Outcome {}

  /**
   * The guest damaged its own memory through {@code Unsafe}, or Belljar has a fault.
   *
   * @param reason in words
   * @param cause the host's exception, if there was one
   */
  record Crashed(String reason, @Nullable Throwable cause) implements Outcome {}

  /** The limits that end an isolate. */
  enum Limit {
    /** {@link Limits#cpu} or {@link Limits#totalCpu}. */
    CPU,
    /** {@link Limits#time} or {@link Limits#totalTime}. */
    TIME,
    /** {@link Limits#output} or {@link Limits#callOutput}. */
    OUTPUT,
    /** {@link Limits#fuel}. */
    FUEL
  }
}
