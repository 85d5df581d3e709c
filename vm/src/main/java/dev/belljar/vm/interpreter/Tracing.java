package dev.belljar.vm.interpreter;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.ThreadDebugger;

/**
 * Stands in for the {@link InnerLoop} in a debugged thread. A frame that the debugger traces runs
 * one instruction at a time, from an array in which all others are unlinked.
 */
final class Tracing {
  private Tracing() {}

  /** Returns what {@link InnerLoop#run} does. */
  static long run(
      GuestThread thread, ThreadDebugger debugger, InterpretedCode code, long fp, int pc, long sp) {
    long stop =
        debugger.traces(code.method(), fp)
            ? trace(thread, debugger, code, fp, pc, sp)
            : InnerLoop.run(thread, code, code.quick, fp, pc, sp);
    if (code.body.opcode(InnerLoop.pcOf(stop)) == ATHROW) debugger.throwing();
    return stop;
  }

  private static long trace(
      GuestThread thread, ThreadDebugger debugger, InterpretedCode code, long fp, int pc, long sp) {
    VmMethod method = code.method();
    if (debugger.hasPoppedCallee()) sp = debugger.restoreArguments(method, fp, --pc);
    while (!debugger.isReturning()) {
      try (var _ = code.enterVm(thread, fp, pc)) {
        thread.poll();
        debugger.before(method, fp, pc, sp);
      }
      if (debugger.isReturning()) break;
      long stop = runOne(thread, code, fp, pc, sp);
      boolean isAtLoop = InnerLoop.opcodeOf(stop) == GOTO;
      if (isAtLoop ? !debugger.stepsThrough(method, fp) : InnerLoop.pcOf(stop) == pc) return stop;
      pc = InnerLoop.pcOf(stop);
      sp = fp + InnerLoop.stackOffsetOf(stop);
    }
    return InnerLoop.stopToReturn(fp, pc, debugger.takeResult());
  }

  private static long runOne(GuestThread thread, InterpretedCode code, long fp, int pc, long sp) {
    if (code.quick[pc] == Quick.UNLINKED) Linking.quickenPlain(code, pc);
    int quick = code.quick[pc];
    // A superinstruction looks at its second half, and a jump at its target.
    if (thread.loneInstruction.length <= code.quick.length)
      thread.loneInstruction = new int[code.quick.length + 1];
    int[] lone = thread.loneInstruction;
    lone[pc] =
        Instruction.opcode(quick) == Quick.LOAD_TWO ? Quick.ofSingleLoad(code.body, pc) : quick;
    long stop = InnerLoop.run(thread, code, lone, fp, pc, sp);
    lone[pc] = Quick.UNLINKED;
    return stop;
  }
}
