package dev.belljar.vm.interpreter;

import static dev.belljar.vm.stack.Frames.SLOT;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.clues.CastErrors;
import dev.belljar.vm.linker.Constants;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Monitors;

/**
 * Executes an instruction that has to resolve, initialise, collect, block or throw. Operands stay
 * on the stack, where the collector finds them, and are read again after anything that can collect.
 */
final class SlowPath {
  private SlowPath() {}

  /** Returns the new top of the operand stack. */
  static long execute(GuestThread thread, InterpretedCode code, long fp, int pc, long sp) {
    if (code.quick[pc] == Quick.UNLINKED) Linking.setFirstForm(code, pc, Quick.SLOW);
    try (var _ = code.enterVm(thread, fp, pc)) {
      return executeInVm(thread, code, pc, sp);
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  private static long executeInVm(GuestThread thread, InterpretedCode code, int pc, long sp) {
    int opcode = code.body.opcode(pc);
    long top = sp - SLOT;
    switch (opcode) {
      case LDC -> {
        int index = code.body.poolIndex(pc);
        long value = Constants.load(thread, code.method().source(), index);
        Linking.constant(thread, code, pc);
        return Operands.push(
            sp, Operands.size(StackEffect.constantKind(code.body.pool(), index)), value);
      }
      case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> {
        VmField field = Linking.field(thread, code, pc);
        int mirror = field.isStatic() ? Initialization.ensure(thread, field.source()) : 0;
        long next =
            HeapInstructions.accessField(
                thread, field, opcode == GETSTATIC || opcode == GETFIELD, mirror, sp);
        if (next == 0) throw nullPointer(thread);
        return next;
      }
      case NEW -> {
        VmClass type = Linking.type(thread, code, pc);
        if (type.isAbstract() || type.isInterface())
          throw thread.raise("java/lang/InstantiationError", type.binaryName());
        Initialization.ensure(thread, type);
        return Operands.push(sp, SLOT, Allocation.instance(thread, type));
      }
      case NEWARRAY, ANEWARRAY -> {
        return Operands.push(
            top, SLOT, Allocation.array(thread, Linking.type(thread, code, pc), Raw.getInt(top)));
      }
      case MULTIANEWARRAY -> {
        int[] lengths = new int[Instruction.dimensions(code.body.instruction(pc))];
        long bottom = sp - (long) lengths.length * SLOT;
        for (int i = 0; i < lengths.length; i++) lengths[i] = Raw.getInt(bottom + (long) i * SLOT);
        return Operands.push(
            bottom, SLOT, Allocation.multiArray(thread, Linking.type(thread, code, pc), lengths));
      }
      case CHECKCAST, INSTANCEOF -> {
        return checkType(thread, code, pc, sp);
      }
      case MONITORENTER -> Monitors.enter(thread, nonNull(thread, top));
      case MONITOREXIT -> Monitors.exit(thread, nonNull(thread, top));
      case ATHROW -> throw thread.raise(nonNull(thread, top));
      case ARRAYLENGTH -> throw nullPointer(thread);
      case IDIV, IREM, LDIV, LREM -> throw Exceptions.divisionByZero(thread);
      default ->
          throw failedArrayAccess(thread, sp - (long) StackEffect.of(code.body, pc).taken() * SLOT);
    }
    return top;
  }

  // JVMS 6.5: null passes a cast and fails instanceof without resolving the class.
  private static long checkType(GuestThread thread, InterpretedCode code, int pc, long sp) {
    if (Raw.getInt(sp - SLOT) == 0) {
      if (code.guardAt(pc) != null) code.profile.site(pc).noteNull();
      Linking.quietly(thread, code, pc);
      return sp;
    }
    VmClass type = Linking.type(thread, code, pc);
    VmClass actual = thread.classOf(Raw.getInt(sp - SLOT));
    if (code.body.opcode(pc) == INSTANCEOF)
      return Operands.push(sp - SLOT, SLOT, actual.isSubtypeOf(type) ? 1 : 0);
    if (!actual.isSubtypeOf(type)) throw CastErrors.raise(thread, actual, type);
    return sp;
  }

  private static GuestException failedArrayAccess(GuestThread thread, long operands) {
    int length = thread.memory.arrayLength(nonNull(thread, operands));
    int index = Raw.getInt(operands + SLOT);
    if (index < 0 || index >= length) return Exceptions.indexOutOfBounds(thread, index, length);
    return Exceptions.arrayStore(thread, thread.classOf(Raw.getInt(operands + 2 * SLOT)));
  }

  private static @Ref int nonNull(GuestThread thread, long slot) {
    if (Raw.getInt(slot) == 0) throw nullPointer(thread);
    return Raw.getInt(slot);
  }

  private static GuestException nullPointer(GuestThread thread) {
    return thread.raise(Exceptions.NULL_POINTER, null);
  }
}
