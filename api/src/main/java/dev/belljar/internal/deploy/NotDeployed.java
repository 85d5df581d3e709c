package dev.belljar.internal.deploy;

import org.jspecify.annotations.Nullable;

/** Code could not be read, or a version did not start. The cause, if there is one, says why. */
public final class NotDeployed extends Exception {
  private static final long serialVersionUID = 1;

  NotDeployed(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
