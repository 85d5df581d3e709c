package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Frames;
import dev.belljar.vm.runtime.GuestThread;

/**
 * Carries an activation from compiled code into the interpreter. Its live values come as bits, like
 * the arguments of a call: the first few directly, and the rest by way of the thread.
 */
public final class Exits {
  public static final int DIRECT_VALUES = 4;

  private Exits() {}

  /** One call for four values is shorter than storing them one by one. */
  public static void stage(ThreadContext thread, int index, long a, long b, long c, long d) {
    long[] values = thread.exitValues(index + DIRECT_VALUES);
    values[index] = a;
    values[index + 1] = b;
    values[index + 2] = c;
    values[index + 3] = d;
  }

  /** Finishes the activation in a new frame, above the compiled one. */
  public static long finish(
      ThreadContext context, long top, long marker, Exit exit, long a, long b, long c, long d) {
    Raw.putLong(top - Frames.MARKER_SIZE, marker);
    GuestThread thread = (GuestThread) context;
    stage(thread, 0, a, b, c, d);
    long sp = fillFrame(thread, top, exit);
    return exit.unwinding()
        ? exit.code().unwind(thread, top)
        : exit.code().run(thread, top, exit.pc(), sp);
  }

  /** Returns a loop entry's activation to the interpreted frame that ends at {@code fp}. */
  public static long handBack(
      ThreadContext context, long fp, Exit exit, long a, long b, long c, long d) {
    GuestThread thread = (GuestThread) context;
    stage(thread, 0, a, b, c, d);
    long sp = fillFrame(thread, fp - Frames.interpretedSize(exit.code().method().body()), exit);
    if (exit.unwinding()) throw thread.raise(thread.pendingException());
    return sp;
  }

  /**
   * Returns the top of the operand stack. Dead references become null, for the collector's sake.
   */
  private static long fillFrame(GuestThread thread, long fp, Exit exit) {
    for (int slot = 0; slot < exit.top(); slot++) Raw.putInt(fp + (long) slot * Frames.SLOT, 0);
    long[] values = thread.exitValues(exit.slots().length);
    for (int i = 0; i < exit.slots().length; i++) {
      long slot = fp + (long) exit.slots()[i] * Frames.SLOT;
      if (exit.wide().get(i)) Raw.putLong(slot, values[i]);
      else Raw.putInt(slot, (int) values[i]);
    }
    if (exit.unwinding()) {
      var _ = thread.raise((int) values[exit.slots().length - 1]);
    }
    try (var _ =
        exit.code().enterVm(thread, fp, exit.pc() + (exit.unwinding() ? Frames.UNWINDING : 0))) {
      exit.onTaken().accept(thread, exit.code());
    }
    return fp + (long) exit.top() * Frames.SLOT;
  }
}
