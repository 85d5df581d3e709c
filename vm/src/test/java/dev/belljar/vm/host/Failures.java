package dev.belljar.vm.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.belljar.vm.posix.PosixException;
import org.junit.jupiter.api.function.Executable;

final class Failures {
  private Failures() {}

  /** Returns the reason that the guest would be given. */
  static String assertFails(int expected, Executable call) {
    PosixException failure = assertThrows(PosixException.class, call);
    assertEquals(expected, failure.errno(), failure.reason());
    return failure.reason();
  }
}
