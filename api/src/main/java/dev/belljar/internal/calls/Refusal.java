package dev.belljar.internal.calls;

import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.Callable;

/** A value cannot cross. The side that made the call is told in its own terms. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }

  private Refusal(String message, Throwable cause) {
    super(message, cause);
  }

  /** Runs code of the embedder's or the JDK's that may object to a value. */
  static <T> T unlessRejected(Class<?> type, Callable<T> action) {
    try {
      return action.call();
    } catch (Exception e) {
      throw rejected(type, e);
    }
  }

  static Refusal rejected(Class<?> type, Throwable e) {
    Throwable cause =
        e instanceof InvocationTargetException && e.getCause() != null ? e.getCause() : e;
    return new Refusal("A value of type " + type.getName() + " was rejected: " + cause, cause);
  }
}
