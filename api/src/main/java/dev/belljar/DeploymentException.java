package dev.belljar;

import dev.belljar.internal.deploy.NotDeployed;
import dev.belljar.internal.engine.EndedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A version could not be deployed. Its cause, if it has one, is what was thrown. */
public final class DeploymentException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private DeploymentException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static DeploymentException of(NotDeployed failure) {
    Throwable cause =
        failure.getCause() instanceof EndedException ended
            ? new IsolateEndedException(ended.ending())
            : failure.getCause();
    String why =
        switch (cause) {
          case null -> "";
          case NoSuchFileException _ -> ": there is no such file";
          default -> ": " + Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        };
    return new DeploymentException(failure.getMessage() + why, cause);
  }
}
