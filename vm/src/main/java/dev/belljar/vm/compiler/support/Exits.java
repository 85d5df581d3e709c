package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Progress;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Frames;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Arrays;

/**
 * Carries an activation from compiled code into the interpreter. The live values are in place
 * already.
 */
public final class Exits {
  private Exits() {}

  /** Finishes the activation in a new frame, above the compiled one. */
  public static long finish(ThreadContext context, long top, long marker, Exit exit) {
    Raw.putLong(top - Frames.MARKER_SIZE, marker);
    GuestThread thread = (GuestThread) context;
    long sp = complete(thread, top, exit);
    return exit.unwinding()
        ? exit.code().unwind(thread, top)
        : exit.code().run(thread, top, exit.pc(), sp);
  }

  /** Returns a loop entry's activation to the interpreted frame that ends at {@code fp}. */
  public static long handBack(ThreadContext context, long fp, Exit exit) {
    GuestThread thread = (GuestThread) context;
    long sp = complete(thread, fp - Frames.interpretedSize(exit.code().method().body()), exit);
    if (exit.unwinding()) throw thread.raise(thread.pendingException());
    return sp;
  }

  /** Makes the frame one that the collector can read, and returns the top of its operand stack. */
  private static long complete(GuestThread thread, long fp, Exit exit) {
    MethodBody body = exit.code().method().body();
    for (int slot : body.states().referenceSlots(exit.pc(), Progress.UNWINDING)) {
      if (Arrays.binarySearch(exit.slots(), slot) < 0)
        Raw.putInt(fp + (long) slot * Frames.SLOT, 0);
    }
    if (exit.unwinding()) {
      var _ = thread.raise(Raw.getInt(fp + (long) body.maxLocals() * Frames.SLOT));
    }
    try (var _ =
        exit.code().enterVm(thread, fp, exit.pc() + (exit.unwinding() ? Frames.UNWINDING : 0))) {
      exit.onTaken().accept(thread, exit.code());
    }
    return fp + (long) exit.top() * Frames.SLOT;
  }
}
