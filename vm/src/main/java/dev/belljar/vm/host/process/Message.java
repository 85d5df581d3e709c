package dev.belljar.vm.host.process;

import dev.belljar.vm.posix.Libc;
import java.util.Arrays;
import java.util.List;

/**
 * What a {@link Link} carries.
 *
 * @param text where it stands for bytes, one character for each
 * @param descriptors the system's numbers, in the process that holds the message
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Message(Kind kind, int number, String text, int... descriptors) {
  /**
   * The meaning of a message. A daemon takes only clients of its own build, so these may change.
   */
  public enum Kind {
    /** From the daemon, with a descriptor: it will read a request. */
    GREETING,
    /** From the client: the variables, as {@code /proc} has them. */
    ENVIRONMENT,
    /** From the client, next: its folder and its words, with its standard streams. */
    REQUEST,
    /** From the client: the name and number of a signal that it got. */
    SIGNAL,
    /** From the daemon: the client is to exit with this status. */
    EXIT,
    /** From the daemon: nothing was done, and the client must do without. */
    REFUSAL,
    /** From the daemon: the guest has closed this standard stream. */
    STREAM_CLOSED,

    // From the daemon: the errands. Each comes with a link of its own, for its details and results.
    START_CHILD,
    OPEN_TERMINAL,
    READ_TERMINAL,

    /** A detail or a result of an errand. */
    DETAIL,
    /** In place of a result: the number of an error. */
    FAILURE
  }

  public static Message of(Kind kind, int number, int... descriptors) {
    return new Message(kind, number, "", descriptors);
  }

  /** None of the words may hold a zero. */
  public static Message of(Kind kind, int number, List<String> words, int... descriptors) {
    return new Message(
        kind, number, words.isEmpty() ? "" : String.join("\0", words).concat("\0"), descriptors);
  }

  /** The parts of the text, each of which ends in a zero. */
  public List<String> words() {
    String[] parts = text.split("\0", -1);
    return Arrays.asList(parts).subList(0, parts.length - 1);
  }

  public void closeDescriptors() {
    for (int fd : descriptors) Libc.CLOSE.callQuietly(fd);
  }
}
