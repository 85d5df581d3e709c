package dev.belljar.vm.classes;

import org.jspecify.annotations.Nullable;

/**
 * A place in guest code.
 *
 * @param pc an index into the method's {@code MethodBody}, or {@link #NATIVE}
 * @param caller where the compiler inlined the method, if it did
 */
public record Position(VmMethod method, int pc, @Nullable Position caller) {
  public static final int NATIVE = -1;

  /** The offset into the class file's bytecode, or {@link #NATIVE}. */
  public int bci() {
    return pc == NATIVE ? NATIVE : method.body().bci(pc);
  }
}
