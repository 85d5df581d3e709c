package dev.belljar.vm.interpreter;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;

/**
 * Runs empty methods and getters without a frame. They are up to a fifth of interpreted calls.
 * Their first run is an ordinary one, which links and profiles them.
 */
final class TrivialMethods {
  /** No {@code int} has this value. */
  static final long DECLINED = Long.MIN_VALUE;

  private TrivialMethods() {}

  static boolean includes(MethodBody body) {
    return (body.length() == 1 && body.opcode(0) == RETURN)
        || (body.length() == 3
            && body.instruction(0) == Instruction.of(ALOAD, 0)
            && body.opcode(1) == GETFIELD
            && (body.opcode(2) == IRETURN || body.opcode(2) == ARETURN));
  }

  /** Returns the result, or {@link #DECLINED} if the method must have a frame after all. */
  static long tryRun(Mutator thread, int[] quick, long arguments) {
    // The return is linked last, once the whole method has run.
    if (quick[quick.length - 1] == Quick.UNLINKED) return DECLINED;
    if (quick[0] == RETURN) return 0;
    int object = Raw.getInt(arguments);
    if (object == 0) return DECLINED;
    int read = quick[1];
    return Instruction.opcode(read) == Quick.GET_INT
        ? Raw.getInt(thread.pointer(object) + Instruction.operand(read))
        : DECLINED;
  }
}
