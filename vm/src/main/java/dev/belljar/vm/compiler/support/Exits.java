package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.FrameState;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Frames;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.ArrayList;
import java.util.List;

/**
 * Carries the activations of a compiled frame into the interpreter, which finishes them innermost
 * first.
 */
public final class Exits {
  public static final int VALUES_PER_STAGE = 4;

  private final GuestThread thread;
  private final ExitTable table;
  private final Exit exit;

  /** Outermost first, each with the start of its frame. */
  private final List<FrameState> frames = new ArrayList<>();

  private final long[] pointers;

  private Exits(GuestThread thread, long top, ExitTable table, Exit exit) {
    this.thread = thread;
    this.table = table;
    this.exit = exit;
    for (FrameState each = exit.state(); each != null; each = each.caller()) frames.addFirst(each);
    pointers = new long[frames.size()];
    for (int i = 0; i < pointers.length; i++) {
      if (i == 0 && table.isLoopEntry()) {
        pointers[i] = top - table.frameSize() - sizeOf(frames.get(i));
      } else {
        pointers[i] = top;
        top += sizeOf(frames.get(i));
      }
    }
  }

  /** Takes values from the host's operand stack, where an exit has left them. */
  public static void stage(long a, long b, long c, long d, ThreadContext thread, int index) {
    long[] values = thread.exitValues(index + VALUES_PER_STAGE);
    values[index] = a;
    values[index + 1] = b;
    values[index + 2] = c;
    values[index + 3] = d;
  }

  /** Returns what the compiled code should: see {@link Optimizer#loopIsHot} for a loop entry. */
  public static long leave(int number, ThreadContext context, long top, ExitTable table) {
    GuestThread thread = (GuestThread) context;
    ExitTable.Entry entry = table.entries().get(number);
    Raw.putLong(top - Frames.MARKER_SIZE, table.marker());
    Exits exits = new Exits(thread, top, table, entry.exit());
    boolean thrown = false;
    try {
      exits.enter(new ExitValues(thread, top, entry), top - table.frameSize());
    } catch (GuestException toBeHandled) {
      thrown = true;
    }
    if (!thread.outgrowsHostStack(top)) return exits.finish(thrown);
    boolean wasThrown = thrown;
    return thread.onLargerHostStack(() -> exits.finish(wasThrown));
  }

  private static int sizeOf(FrameState frame) {
    return Frames.interpretedSize(frame.code().method().body());
  }

  /** Builds the frames. Until they stand, nothing may collect. */
  private void enter(ExitValues values, long compiledFp) {
    int last = pointers.length - 1;
    for (int i = 0; i <= last; i++) {
      fill(i, values);
      frames.get(i).code().mark(pointers[i], frames.get(i).pc() + Frames.CALLING);
    }
    FrameState state = exit.state();
    boolean unwinding = exit.reason() == Exit.Reason.UNWINDING;
    try (var _ =
        state
            .code()
            .enterVm(thread, pointers[last], state.pc() + (unwinding ? Frames.UNWINDING : 0))) {
      if (values.allocateVirtuals()) for (int i = 0; i <= last; i++) fill(i, values);
      // The frame's map leaves out the operand of an instruction that has thrown.
      Handle throwable = unwinding ? thread.handle(Raw.getInt(topOf(last) - Frames.SLOT)) : null;
      // Code that calls nothing has neither check on entry, but the interpreter may now recurse.
      thread.poll();
      if (!table.isLoopEntry()) thread.checkStack(compiledFp);
      table.onExit().accept(thread, exit);
      if (throwable != null) throw thread.raise(throwable);
    }
  }

  /** Dead slots become null, for the collector's sake. */
  private void fill(int index, ExitValues values) {
    FrameState frame = frames.get(index);
    for (int slot = 0; slot < frame.top(); slot++)
      Raw.putInt(pointers[index] + (long) slot * Frames.SLOT, 0);
    int first = frame.firstValue();
    for (int i = 0; i < frame.slots().length; i++)
      put(
          pointers[index] + (long) frame.slots()[i] * Frames.SLOT,
          frame.kinds()[i],
          values.get(first + i));
  }

  private static void put(long slot, Kind kind, long value) {
    if (kind.isWide()) Raw.putLong(slot, value);
    else if (kind != Kind.VOID) Raw.putInt(slot, (int) value);
  }

  private long topOf(int index) {
    return pointers[index] + (long) frames.get(index).top() * Frames.SLOT;
  }

  private long finish(boolean thrown) {
    long result = 0;
    for (int i = pointers.length - 1; i >= 0; i--) {
      InterpretedCode code = frames.get(i).code();
      int pc = frames.get(i).pc();
      long sp = topOf(i);
      if (!thrown && i < pointers.length - 1) {
        Kind kind = code.method().body().callSignature(pc++).result();
        put(sp, kind, result);
        sp += (long) kind.slots() * Frames.SLOT;
      }
      if (i == 0 && table.isLoopEntry()) {
        if (thrown) break;
        code.mark(pointers[i], pc);
        return sp;
      }
      try {
        result = thrown ? code.unwind(thread, pointers[i]) : code.run(thread, pointers[i], pc, sp);
        thrown = false;
      } catch (GuestException goesToTheCaller) {
        thrown = true;
      }
    }
    if (thrown) throw thread.raise(thread.pendingException());
    return result;
  }
}
