package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.FrameState;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.stack.Frames;
import dev.belljar.vm.stack.ThreadDebugger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deoptimisation. It writes an interpreted frame for each activation in a compiled frame, allocates
 * the objects that compiled code did without, and lets the interpreter finish the activations.
 */
public final class Deoptimizer {
  public static final int VALUES_PER_STAGE = 4;

  private final GuestThread thread;
  private final DeoptTable table;
  private final DeoptPoint deopt;

  /** The activations, outermost first. {@code pointers} has the start of each one's frame. */
  private final List<FrameState> frames = new ArrayList<>();

  private final long[] pointers;

  /** The values, for as long as their virtual objects have not been allocated. */
  private @Nullable RecoveredValues unallocated;

  private ThreadDebugger.@Nullable InspectedFrame inspected;

  private Deoptimizer(GuestThread thread, long top, DeoptTable table, DeoptPoint deopt) {

    this.thread = thread;
    this.table = table;
    this.deopt = deopt;
    for (FrameState each = deopt.state(); each != null; each = each.caller()) frames.addFirst(each);
    pointers = new long[frames.size()];
    for (int i = 0; i < pointers.length; i++) {
      if (i == 0 && table.isOsr()) {
        pointers[i] = top - table.frameSize() - sizeOf(frames.get(i));
      } else {
        pointers[i] = top;
        top += sizeOf(frames.get(i));
      }
    }
  }

  /** Takes four values from the host's operand stack, where compiled code has pushed them. */
  public static void stage(long a, long b, long c, long d, ThreadContext thread, int index) {
    long[] values = thread.deoptValues(index + VALUES_PER_STAGE);
    values[index] = a;
    values[index + 1] = b;
    values[index + 2] = c;
    values[index + 3] = d;
  }

  /**
   * Returns what the compiled code is to return. For OSR code, see {@link
   * HotCodeListener#loopIsHot}.
   */
  public static long deoptimize(int number, ThreadContext context, long top, DeoptTable table) {
    GuestThread thread = (GuestThread) context;
    DeoptTable.Entry entry = table.entries().get(number);
    FuelCalls.pay(thread, entry.deopt().fuelOwed(), entry.deopt().roomOwed());
    long marker = Raw.getLong(top - Frames.MARKER_SIZE);
    Raw.putLong(top - Frames.MARKER_SIZE, table.marker());
    Deoptimizer deoptimizer = new Deoptimizer(thread, top, table, entry.deopt());
    if (thread.debugger != null) deoptimizer.inspected = thread.debugger.deoptimizing(top, marker);
    boolean thrown = false;
    try {
      deoptimizer.enter(new RecoveredValues(thread, top, entry), top - table.frameSize());
    } catch (GuestException toBeHandled) {
      thrown = true;
    }
    if (!thread.outgrowsHostStack(top)) return deoptimizer.finish(thrown);
    boolean wasThrown = thrown;
    return thread.onLargerHostStack(() -> deoptimizer.finish(wasThrown));
  }

  private static int sizeOf(FrameState frame) {
    return Frames.interpretedSize(frame.code().method().body());
  }

  /** Builds the frames. Nothing may collect until they are walkable. */
  private void enter(RecoveredValues values, long compiledFp) {
    int last = pointers.length - 1;
    for (int i = 0; i <= last; i++) {
      fill(i, values);
      frames.get(i).code().mark(pointers[i], frames.get(i).pc() + Frames.CALLING);
    }
    FrameState state = deopt.state();
    boolean unwinding = deopt.reason() == DeoptPoint.Reason.UNWINDING;
    try (var _ =
        state
            .code()
            .enterVm(thread, pointers[last], state.pc() + (unwinding ? Frames.UNWINDING : 0))) {
      values.relock(/* ofVirtuals= */ false);
      unallocated = values;
      if (values.allocateVirtuals()) for (int i = 0; i <= last; i++) fill(i, values);
      unallocated = null;
      values.relock(/* ofVirtuals= */ true);
      // The frame's map leaves out the operand of an instruction that has thrown.
      Handle throwable = unwinding ? thread.handle(Raw.getInt(topOf(last) - Frames.SLOT)) : null;
      // A leaf method neither polls nor checks the stack on entry, but the interpreter may now
      // recurse.
      thread.poll();
      if (!table.isOsr()) thread.checkStack(compiledFp);
      table.onDeopt().accept(thread, deopt);
      if (throwable != null) throw thread.raise(throwable);
    }
  }

  /**
   * Writes one frame's values. Dead slots become null, because the collector may still read them.
   */
  private void fill(int index, RecoveredValues values) {
    FrameState frame = frames.get(index);
    for (int slot = 0; slot < frame.top(); slot++)
      Raw.putInt(pointers[index] + (long) slot * Frames.SLOT, 0);
    int first = frame.firstValue();
    for (int i = 0; i < frame.slots().length; i++)
      put(
          pointers[index] + (long) frame.slots()[i] * Frames.SLOT,
          frame.kinds()[i],
          values.get(first + i));
    if (inspected == null) return;
    // The only operand of an instruction that has thrown is new since the debugger looked.
    boolean hasThrown = index == frames.size() - 1 && deopt.reason() == DeoptPoint.Reason.UNWINDING;
    for (int slot : frame.slots())
      if (!hasThrown || slot != frame.top() - 1)
        inspected.copy(index, slot, pointers[index] + (long) slot * Frames.SLOT);
  }

  private static void put(long slot, Kind kind, long value) {
    if (kind.isWide()) Raw.putLong(slot, value);
    else if (kind != Kind.VOID) Raw.putInt(slot, (int) value);
  }

  private long topOf(int index) {
    return pointers[index] + (long) frames.get(index).top() * Frames.SLOT;
  }

  /** Interprets the frames to their ends, innermost first. */
  private long finish(boolean thrown) {
    long result = 0;
    for (int i = pointers.length - 1; i >= 0; i--) {
      InterpretedCode code = frames.get(i).code();
      long fp = pointers[i];
      int pc = frames.get(i).pc();
      long sp = topOf(i);
      LostObjects lost =
          unallocated == null ? null : LostObjects.in(thread, frames.get(i), fp, unallocated);
      if (lost != null && !thrown) {
        var _ = thread.raise(thread.isolate().registry().global(Global.OUT_OF_MEMORY_ERROR));
        thrown = true;
      }
      boolean isOsrFrame = i == 0 && table.isOsr();
      if (thrown) {
        pc = code.findHandler(thread, fp, lost);
        if (pc < 0 && isOsrFrame) code.mark(fp, Frames.HANDED_OVER);
        if (pc < 0) continue;
        sp = code.pushException(thread, fp);
      } else if (i < pointers.length - 1) {
        Kind kind = code.method().body().callSignature(pc++).result();
        put(sp, kind, result);
        sp += (long) kind.slots() * Frames.SLOT;
      }
      if (isOsrFrame) {
        code.mark(fp, pc);
        return sp;
      }
      try {
        result = code.run(thread, fp, pc, sp);
        thrown = false;
      } catch (GuestException goesToTheCaller) {
        thrown = true;
      }
    }
    if (thrown) throw thread.raise(thread.pendingException());
    return result;
  }
}
