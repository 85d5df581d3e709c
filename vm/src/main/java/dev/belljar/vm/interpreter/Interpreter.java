package dev.belljar.vm.interpreter;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.UpperLayers;
import dev.belljar.vm.stack.Frames;

/**
 * The outer loop: it lets the {@link InnerLoop} run as far as it can, and then does the one
 * instruction that needs a call. {@code sp} points just past the top operand.
 *
 * <p>The host leaves out branches that it has not seen, and compiling this loop again takes a tenth
 * of a second. So whatever is rare is decided in methods that it does not inline.
 */
final class Interpreter {
  private Interpreter() {}

  static long execute(GuestThread thread, InterpretedCode code, long fp, int pc, long sp) {
    while (true) {
      long stop =
          thread.debugger == null
              ? InnerLoop.run(thread, code, code.quick, fp, pc, sp)
              : Tracing.run(thread, thread.debugger, code, fp, pc, sp);
      if (InnerLoop.opcodeOf(stop) == GOTO) {
        code = BackEdges.codeAt(thread, code, InnerLoop.pcOf(stop));
        stop = BackEdges.attend(thread, code, fp, stop);
      }
      pc = InnerLoop.pcOf(stop);
      sp = fp + InnerLoop.stackOffsetOf(stop);
      // The opcode is not read again, because another thread may have quickened the instruction
      // since.
      int opcode = InnerLoop.opcodeOf(stop);
      if (opcode == Quick.INVOKE) {
        InvokeSite site = code.sites[pc];
        if (site == null || !thread.guards.has(site.guard)) {
          site = Linking.invoke(thread, code, fp, pc);
          code = Divergence.successorOf(thread, code);
        }
        long calleeFp = fp + code.frameSize;
        sp -= site.argumentsSize;
        Code callee = site.select(thread, sp, calleeFp);
        long result;
        try {
          result = site.call(thread, callee, sp, calleeFp);
        } catch (InternalError fault) {
          try (var _ = code.enterVm(thread, fp, pc + Frames.UNWINDING)) {
            throw PageFaults.passOn(thread, callee.method(), fault);
          }
        }
        Raw.putLong(sp, Raw.BIG_ENDIAN && site.resultSize == Frames.SLOT ? result << 32 : result);
        sp += site.resultSize;
        pc++;
      } else if (opcode == IRETURN || opcode == RETURN) {
        return Raw.getInt(sp - Frames.SLOT);
      } else if (opcode == LRETURN) {
        return Raw.getLong(sp - 2 * Frames.SLOT);
      } else if (opcode == Metering.SHORTCUT) {
        long result = thread.engine().shortcuts().tryRun(thread, code.method(), fp);
        if (result != UpperLayers.Shortcuts.DECLINED) return result;
        pc++;
      } else if (Metering.handles(opcode)) {
        sp = MeteringInstructions.execute(thread, code, fp, pc++, sp);
      } else if (Instruction.isSwitch(opcode)) {
        sp -= Frames.SLOT;
        pc = BackEdges.choose(thread, code, fp, pc, Raw.getInt(sp));
      } else if (opcode != GOTO) { // At a GOTO the frame only goes on.
        if (opcode == Quick.UNLINKED && Linking.quickenPlain(code, pc)) continue;
        int instruction = code.quick[pc];
        long next =
            opcode == Quick.UNLINKED || !thread.guards.has(code.guardAt(pc))
                ? 0
                : HeapInstructions.tryExecute(thread, code, instruction, pc, sp);
        if (next == 0) {
          next = SlowPath.execute(thread, code, fp, pc, sp);
          code = Divergence.successorOf(thread, code);
        }
        sp = next;
        pc++;
      }
    }
  }
}
