package dev.belljar;

import dev.belljar.vm.outcome.Thrown;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A copy of an exception that a guest threw. Its stack trace is the guest's, and its causes are
 * copies too. No class of the guest's is ever loaded for it.
 *
 * <p>The guest chose every word in it, so treat the text as untrusted input.
 */
public final class GuestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The binary name of the guest's class. */
  private final String typeName;

  /** Null if the guest's exception had none. */
  private final @Nullable String guestMessage;

  /** Null in a copy that was serialised. */
  private final transient @Nullable List<Explanation> explanations;

  GuestException(Thrown thrown) {
    this(thrown, List.of());
  }

  GuestException(Thrown thrown, List<dev.belljar.vm.explain.Explanation> found) {
    super(
        thrown.message() == null ? thrown.type() : thrown.type() + ": " + thrown.message(),
        thrown.cause() == null ? null : new GuestException(thrown.cause()));
    typeName = thrown.type();
    explanations = found.stream().map(Explanation::new).toList();
    guestMessage = thrown.message();
    setStackTrace(thrown.frames().toArray(StackTraceElement[]::new));
  }

  /** {@return the name of the exception's class, such as {@code java.io.IOException}} */
  public String typeName() {
    return typeName;
  }

  /** {@return whether the guest's exception is an {@code OutOfMemoryError}} */
  public boolean isOutOfMemory() {
    return typeName.equals(OutOfMemoryError.class.getName());
  }

  /** {@return the exception's own message, cut to 8,192 characters} */
  public Optional<String> guestMessage() {
    return Optional.ofNullable(guestMessage);
  }

  /**
   * {@return why a call failed with this exception or its causes, where Belljar knows more than
   * they say} Those of a program that ended with an exception are in {@link Result#explanations}.
   */
  public List<Explanation> explanations() {
    return explanations == null ? List.of() : explanations;
  }
}
