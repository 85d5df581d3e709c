package dev.belljar.vm.bytecode;

import dev.belljar.vm.classfile.LinkageFailure;

/** Replaces {@code jsr} and {@code ret} by a copy of the subroutine for each call. */
final class Subroutines {
  private Subroutines() {}

  static MethodBody inline(MethodBody body) {
    throw new LinkageFailure("java/lang/LinkageError", "jsr and ret are not implemented yet");
  }
}
