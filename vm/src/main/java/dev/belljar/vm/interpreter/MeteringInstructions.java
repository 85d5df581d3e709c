package dev.belljar.vm.interpreter;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.Frames;

/** Executes the instructions of {@link Metering}, where the inner loop has not. */
final class MeteringInstructions {
  private MeteringInstructions() {}

  /** Returns the new top of the operand stack. */
  static long execute(GuestThread thread, InterpretedCode code, long fp, int pc, long sp) {
    int instruction = code.body.instruction(pc);
    switch (Instruction.opcode(instruction)) {
      case Metering.CHECKPOINT -> refuelIfEmpty(thread, code, fp, pc);
      case Metering.DESCEND -> descend(thread, code, fp, pc);
      case Metering.ASCEND -> thread.stackRoom += Metering.frameWeight(code.body);
      case Metering.SPEND_ON_ARRAY -> Prices.spendOnElements(thread, Raw.getInt(sp - Frames.SLOT));
      case Metering.PUSH_ROOM -> sp = Operands.push(sp, Frames.SLOT, thread.stackRoom);
      case Metering.POP_ROOM -> thread.stackRoom = Raw.getInt(sp -= Frames.SLOT);
      default -> {}
    }
    thread.fuel -= Instruction.operand(instruction);
    return sp;
  }

  private static void descend(GuestThread thread, InterpretedCode code, long fp, int pc) {
    refuelIfEmpty(thread, code, fp, pc);
    int weight = Metering.frameWeight(code.body);
    if (thread.stackRoom < weight) {
      try (var _ = code.enterVm(thread, fp, pc)) {
        throw Exceptions.stackOverflow(thread);
      }
    }
    thread.stackRoom -= weight;
  }

  private static void refuelIfEmpty(GuestThread thread, InterpretedCode code, long fp, int pc) {
    if (thread.fuel > 0) return;
    try (var _ = code.enterVm(thread, fp, pc)) {
      thread.refuel();
    }
  }
}
