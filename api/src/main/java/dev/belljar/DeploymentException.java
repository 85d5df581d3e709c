package dev.belljar;

import org.jspecify.annotations.Nullable;

/** A version could not be deployed. Its cause, if it has one, is what was thrown. */
public final class DeploymentException extends RuntimeException {
  private static final long serialVersionUID = 1;

  DeploymentException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
