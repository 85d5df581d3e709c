package dev.belljar;

import java.time.Duration;
import java.util.List;

/** What became of a request to {@linkplain Isolate#redefine change the classes} of an isolate. */
public sealed interface Swap {
  /**
   * Every call from now on runs the new code. A class is in neither list if it is unchanged, or if
   * the guest has yet to load it and will find it on its class path.
   *
   * @param redefined the binary names of the classes that changed
   * @param added those of the classes that the guest did not have
   */
  record Applied(List<String> redefined, List<String> added) implements Swap {}

  /**
   * No class has changed.
   *
   * @param reason names the class, if one is to blame
   */
  record Refused(String reason) implements Swap {}

  /** Hears what becomes of changes to a {@linkplain Settings.Builder#watch watched} class path. */
  interface Listener {
    /** Classes have changed, and were swapped in or refused in that time. */
    void swapped(Swap swap, Duration time);

    /** A jar or class file has stayed unreadable for a while. The text names it, and the cause. */
    default void incomplete(String problem) {}
  }
}
