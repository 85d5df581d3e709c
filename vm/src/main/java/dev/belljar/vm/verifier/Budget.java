package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;

/**
 * Bounds the time and memory that verification takes. Both can grow with the product of a method's
 * instructions, locals and handlers, which a small hostile file can push into the billions.
 */
final class Budget {
  private static final long STEPS_PER_CLASS = 200_000_000;
  private static final long STEPS_PER_BYTE = 200;
  private static final long SLOTS_PER_METHOD = 16_000_000;

  private final String className;
  private long steps;
  private long slots;

  Budget(ClassFile classFile) {
    this.className = classFile.name();
    this.steps = STEPS_PER_CLASS + STEPS_PER_BYTE * classFile.bytes().length;
  }

  void startMethod() {
    slots = SLOTS_PER_METHOD;
  }

  void spend(int count) {
    steps -= count;
    if (steps < 0) {
      throw exhausted();
    }
  }

  /** Accounts for memory, in references, that may be held until the method is done. */
  void retain(int count) {
    spend(count);
    slots -= count;
    if (slots < 0) {
      throw exhausted();
    }
  }

  private LinkageFailure exhausted() {
    return new LinkageFailure(
        LinkageFailure.VERIFY_ERROR,
        "Class "
            + className
            + " is too complex to verify: it has too many branches, handlers and local variables");
  }
}
