package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;

/** Words the rejections of type inference, whose first line HotSpot writes in an older style. */
final class InferenceErrors {
  private final MethodContext context;

  InferenceErrors(MethodContext context) {
    this.context = context;
  }

  void require(boolean condition, String problem) {
    if (!condition) {
      throw reject(problem);
    }
  }

  void requireAssignable(TypeLattice lattice, Type found, Type expected, String problem) {
    if (!lattice.isAssignable(found, expected)) {
      throw mismatch(problem, found, expected);
    }
  }

  Rejection reject(String problem) {
    return context.reject(summary(problem));
  }

  Rejection mismatch(String problem, Type found, Object expected) {
    return context.reject(summary(problem), MethodContext.mismatch(found, "", expected));
  }

  Rejection formatError(String problem) {
    return new Rejection(LinkageFailure.CLASS_FORMAT_ERROR, summary(problem));
  }

  private String summary(String problem) {
    MethodInfo method = context.method;
    return "(class: "
        + context.types.current.name
        + ", method: "
        + method.name()
        + " signature: "
        + method.descriptor()
        + ") "
        + problem;
  }
}
