package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.LinkageFailure;

/** A method breaks a rule. Unlike other failures, this lets a version 50 class be tried again. */
final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final LinkageFailure failure;

  Rejection(String errorClass, String message) {
    super(message, null, false, false);
    this.failure = new LinkageFailure(errorClass, message);
  }

  Rejection withMessageOf(Rejection other) {
    return new Rejection(failure.errorClass(), other.failure.getMessage());
  }

  LinkageFailure failure() {
    return failure;
  }
}
