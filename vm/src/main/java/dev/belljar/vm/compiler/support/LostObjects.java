package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.ControlFlow.BytecodeBlock;
import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.compiler.ir.FrameState;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.stack.Frames;
import java.util.BitSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * The slots of a deoptimised frame whose objects could not be allocated, because the heap is full.
 * They hold null, which the guest must never see. So the frame does not go on: it throws {@code
 * OutOfMemoryError}, and passes over each handler that could read such a slot. HotSpot passes over
 * all handlers of such a frame.
 */
final class LostObjects implements Predicate<Handler> {
  private final GuestThread thread;
  private final MethodBody body;
  private final long fp;
  private final BitSet slots;

  private LostObjects(GuestThread thread, MethodBody body, long fp, BitSet slots) {
    this.thread = thread;
    this.body = body;
    this.fp = fp;
    this.slots = slots;
  }

  /** Returns null if the frame has no virtual object. */
  static @Nullable LostObjects in(
      GuestThread thread, FrameState frame, long fp, RecoveredValues values) {
    BitSet slots = new BitSet();
    for (int i = 0; i < frame.slots().length; i++)
      if (values.isVirtual(frame.firstValue() + i)) slots.set(frame.slots()[i]);
    return slots.isEmpty()
        ? null
        : new LostObjects(thread, frame.code().method().body(), fp, slots);
  }

  /** Whether the handler can run. If not, the monitor that it would release is released here. */
  @Override
  public boolean test(Handler handler) {
    BytecodeBlock block = body.controlFlow().blockAt(handler.target());
    if (!block.live.intersects(slots)) return true;
    for (int pc = block.start;
        pc < body.length() && Instruction.fallsThrough(body.opcode(pc));
        pc++) {
      if (Instruction.isBranch(body.opcode(pc)) || Instruction.isInvoke(body.opcode(pc))) break;
      if (body.opcode(pc) != Opcodes.ALOAD || body.opcode(pc + 1) != Opcodes.MONITOREXIT) continue;
      int local = Instruction.index(body.instruction(pc));
      if (handler.catchTypeIndex() == 0 && block.live.get(local) && !slots.get(local))
        Monitors.tryExit(thread, Raw.getInt(fp + (long) local * Frames.SLOT));
      break;
    }
    return false;
  }
}
