package dev.belljar.vm.interpreter;

import static dev.belljar.vm.interpreter.Quick.*;
import static dev.belljar.vm.stack.Frames.SLOT;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Arithmetic;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.profile.SiteProfile;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;

/** The quick instructions that need a call or two, but nothing that could collect. */
final class HeapInstructions {
  private HeapInstructions() {}

  /**
   * Returns the new top of the operand stack, or zero, with nothing changed, to ask for the slow
   * path.
   */
  static long tryExecute(
      GuestThread thread, InterpretedCode code, int instruction, int pc, long sp) {
    int opcode = Instruction.opcode(instruction);
    int operand = Instruction.operand(instruction);
    if (opcode == INSTANCEOF || opcode == AASTORE)
      code.noteClass(thread, pc, Raw.getInt(sp - (opcode == AASTORE ? 3 : 1) * SLOT));
    return switch (opcode) {
      case FCONST_1, FCONST_2, DCONST_1 ->
          Operands.push(sp, opcode == DCONST_1 ? 2 * SLOT : SLOT, Arithmetic.constant(opcode));
      case LDC -> pushNumber(code.body.pool(), operand, sp);
      case PUSH_OBJECT ->
          pushUnlessNull(
              sp, slotInMirror(thread, Mirrors.existing(thread, code.method().source()), operand));
      case PUSH_MIRROR -> pushUnlessNull(sp, thread.memory.getInt(Layout.mirrorSlot(operand)));

      case GET_ANY, PUT_ANY -> {
        VmField field = code.field(pc);
        yield field == null
            ? 0
            : accessField(
                thread,
                field,
                opcode == GET_ANY,
                initializedMirror(thread, field.source().id()),
                sp);
      }
      case COMPUTE -> Operands.compute(operand, sp);
      case DUP_X2, DUP2_X1, DUP2_X2, SWAP -> Operands.shuffle(opcode, sp);
      case CHECKCAST -> passesCast(thread, code, pc, Raw.getInt(sp - SLOT), operand) ? sp : 0;
      case SALOAD -> loadShort(thread, sp - 2 * SLOT);
      case AASTORE -> storeReference(thread, sp - 3 * SLOT);
      case NEW ->
          initializedMirror(thread, operand) == 0
              ? 0
              : pushUnlessNull(
                  sp, thread.tryAllocate(operand, thread.classes.get(operand).instanceSize()));
      case NEWARRAY ->
          pushUnlessNull(
              sp - SLOT,
              thread.tryAllocateArray(
                  operand, Raw.getInt(sp - SLOT), thread.classes.get(operand).elementShift()));

      case INSTANCEOF ->
          Operands.push(
              sp - SLOT,
              SLOT,
              isInstance(thread, Raw.getInt(sp - SLOT), thread.classes.get(operand)) ? 1 : 0);
      case MONITORENTER ->
          Raw.getInt(sp - SLOT) != 0 && Monitors.tryEnter(thread, Raw.getInt(sp - SLOT))
              ? sp - SLOT
              : 0;
      case MONITOREXIT ->
          Raw.getInt(sp - SLOT) != 0 && Monitors.tryExit(thread, Raw.getInt(sp - SLOT))
              ? sp - SLOT
              : 0;
      default -> 0;
    };
  }

  private static long pushNumber(ConstantPool pool, int index, long sp) {
    boolean wide = StackEffect.constantKind(pool, index).isWide();
    return wide
        ? Operands.push(sp, 2 * SLOT, pool.longBits(index))
        : Operands.push(sp, SLOT, pool.intBits(index));
  }

  private static long pushUnlessNull(long sp, @Ref int object) {
    return object == 0 ? 0 : Operands.push(sp, SLOT, object);
  }

  private static @Ref int slotInMirror(Mutator thread, @Ref int mirror, int offset) {
    return mirror == 0 ? 0 : Raw.getInt(thread.pointer(mirror) + offset);
  }

  private static @Ref int initializedMirror(Mutator thread, int classId) {
    return thread.memory.getIntVolatile(Layout.initializedSlot(classId));
  }

  /** Also fills the inline cache, by which the inner loop passes the first class that it met. */
  private static boolean passesCast(
      GuestThread thread, InterpretedCode code, int pc, @Ref int object, int classId) {
    if (object != 0 && !isInstance(thread, object, thread.classes.get(classId))) return false;
    SiteProfile.Row row = code.noteClass(thread, pc, object);
    // The inner loop tests no guard, and the id of a cached class may pass to another.
    if (row != null
        && code.cached[pc] == 0
        && code.guardAt(pc) == null
        && (row.type().sharing() != Sharing.CACHED || row.type() == code.method().holder()))
      code.cached[pc] = row.type().id();
    return true;
  }

  /**
   * Reads or writes a field, and returns the new top or zero.
   *
   * @param mirror where a static field is, or null if its class is not initialised
   */
  static long accessField(Mutator thread, VmField field, boolean reads, @Ref int mirror, long sp) {
    int size = Operands.size(field.kind());
    long value = reads ? sp : sp - size;
    long bottom = field.isStatic() ? value : value - SLOT;
    int object = field.isStatic() ? mirror : Raw.getInt(bottom);
    if (object == 0) return 0;
    long address = Layout.address(object) + field.offset();
    if (reads) {
      long result = thread.memory.get(field.kind(), address);
      if (field.isVolatile()) Raw.UNSAFE.loadFence();
      return Operands.push(bottom, size, result);
    }
    if (field.isVolatile()) Raw.UNSAFE.storeFence();
    thread.put(field.kind(), address, Operands.read(value, size));
    if (field.isVolatile()) Raw.UNSAFE.fullFence();
    return bottom;
  }

  private static long loadShort(Mutator thread, long operands) {
    long element = element(thread, operands, Kind.SHORT);
    return element == 0 ? 0 : Operands.push(operands, SLOT, thread.memory.getShort(element));
  }

  private static long storeReference(ThreadContext thread, long operands) {
    long element = element(thread, operands, Kind.REFERENCE);
    int value = Raw.getInt(operands + 2 * SLOT);
    if (element == 0 || !thread.canStore(Raw.getInt(operands), value)) return 0;
    thread.putReference(element, value);
    return operands;
  }

  /**
   * The address of the element that an array and an index on the stack name, or zero if there is
   * none.
   */
  private static long element(Mutator thread, long operands, Kind kind) {
    int array = Raw.getInt(operands);
    int index = Raw.getInt(operands + SLOT);
    return array == 0 || index < 0 || index >= thread.memory.arrayLength(array)
        ? 0
        : Layout.element(array, index, kind.shift());
  }

  private static boolean isInstance(ThreadContext thread, @Ref int object, VmClass type) {
    return object != 0 && thread.classOf(object).isSubtypeOf(type);
  }
}
