package dev.belljar;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Something that happened to a {@link Deployment} or to one of the {@link Applications}. Versions
 * count from 1 for each source, and one that fails uses up its number.
 */
public sealed interface DeploymentEvent {
  /** {@return the jar or folder that is watched} */
  Path source();

  /**
   * A version has started, or started again, and gets all new calls or connections.
   *
   * @param source the jar or folder
   * @param version its number
   */
  record Deployed(Path source, int version) implements DeploymentEvent {}

  /**
   * The source could not be read, or a version did not start. A version that was running still is.
   *
   * @param source the jar or folder
   * @param cause what went wrong
   * @param retry how soon it is tried again, if that happens without a change to the source
   */
  record Failed(Path source, DeploymentException cause, Optional<Duration> retry)
      implements DeploymentEvent {}

  /**
   * A version that was replaced or stopped has been closed.
   *
   * @param source the jar or folder
   * @param version its number
   * @param drained false if calls or connections were still open when its time was up
   */
  record Retired(Path source, int version, boolean drained) implements DeploymentEvent {}

  /**
   * The current version ended by itself, or passed a limit.
   *
   * @param source the jar or folder
   * @param version its number
   * @param outcome how it ended
   * @param restart how soon it starts again; nothing for an application that exited with status 0
   */
  record Ended(Path source, int version, Outcome outcome, Optional<Duration> restart)
      implements DeploymentEvent {}
}
