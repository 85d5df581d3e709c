package dev.belljar;

import org.jspecify.annotations.Nullable;

/**
 * A value could not cross between host and guest: it was too large or too deep, or not of the
 * declared type. The isolate goes on.
 */
public final class ValueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ValueException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
