package dev.belljar.vm.memory;

/**
 * The guest's memory holds something impossible, as it may after a misuse of {@code Unsafe}. Guest
 * code cannot catch this: the isolate ends as crashed.
 */
public final class CorruptGuestError extends Error {
  private static final long serialVersionUID = 1;

  public CorruptGuestError(String message) {
    super(message);
  }
}
