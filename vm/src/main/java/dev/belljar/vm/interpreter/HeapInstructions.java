package dev.belljar.vm.interpreter;

import static dev.belljar.vm.interpreter.Quick.*;
import static dev.belljar.vm.runtime.Frames.SLOT;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Arithmetic;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import org.jspecify.annotations.Nullable;

/**
 * The second half of the main loop: quick instructions that can do without a place in its switch.
 */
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
    if (opcode == CHECKCAST || opcode == INSTANCEOF || opcode == AASTORE)
      code.noteClass(thread, pc, Raw.getInt(sp - (opcode == AASTORE ? 3 : 1) * SLOT));
    return switch (opcode) {
      case FCONST_1, FCONST_2, DCONST_1 ->
          Operands.push(sp, opcode == DCONST_1 ? 2 * SLOT : SLOT, Arithmetic.constant(opcode));
      case LDC -> pushNumber(code.body.pool(), operand, sp);
      case PUSH_OBJECT ->
          pushUnlessNull(
              sp, slotInMirror(thread, Mirrors.existing(thread, code.method().holder()), operand));
      case PUSH_MIRROR -> pushUnlessNull(sp, thread.memory.getInt(Layout.mirrorSlot(operand)));
      case GET_STATIC_INT -> getStaticInt(thread, code.field(pc), sp);
      case GET_ANY, PUT_ANY -> {
        VmField field = code.field(pc);
        yield field == null
            ? 0
            : accessField(
                thread,
                field,
                opcode == GET_ANY,
                initializedMirror(thread, field.holder().id()),
                sp);
      }
      case LALOAD -> loadElement(thread, Kind.LONG, sp);
      case CALOAD -> loadElement(thread, Kind.CHAR, sp);
      case SALOAD -> loadElement(thread, Kind.SHORT, sp);
      case LASTORE -> storeElement(thread, Kind.LONG, sp);
      case CASTORE -> storeElement(thread, Kind.CHAR, sp);
      case BASTORE ->
          storeElement(
              thread,
              isBooleanArray(thread, Raw.getInt(sp - 3 * SLOT)) ? Kind.BOOLEAN : Kind.BYTE,
              sp);
      case AASTORE -> canStore(thread, sp) ? storeElement(thread, Kind.REFERENCE, sp) : 0;
      case NEW ->
          initializedMirror(thread, operand) == 0
              ? 0
              : pushUnlessNull(
                  sp, thread.tryAllocate(operand, thread.classes.get(operand).instanceSize()));
      case NEWARRAY ->
          pushUnlessNull(
              sp - SLOT,
              thread.tryAllocateArray(
                  operand,
                  Raw.getInt(sp - SLOT),
                  thread.classes.get(operand).component().kind().shift()));
      case CHECKCAST ->
          Raw.getInt(sp - SLOT) == 0
                  || isInstance(thread, Raw.getInt(sp - SLOT), thread.classes.get(operand))
              ? sp
              : 0;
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

  private static long getStaticInt(Mutator thread, @Nullable VmField field, long sp) {
    int mirror = field == null ? 0 : initializedMirror(thread, field.holder().id());
    return field == null || mirror == 0
        ? 0
        : Operands.push(sp, SLOT, Raw.getInt(thread.pointer(mirror) + field.offset()));
  }

  /**
   * @param mirror where a static field is, or null if its class is not ready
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
    thread.memory.put(field.kind(), address, Operands.read(value, size));
    if (field.isVolatile()) Raw.UNSAFE.fullFence();
    return bottom;
  }

  private static long loadElement(Mutator thread, Kind kind, long sp) {
    long element = Interpreter.element(thread, sp - 2 * SLOT, kind.shift());
    return element == 0
        ? 0
        : Operands.push(
            sp - 2 * SLOT, Operands.size(kind), thread.memory.get(kind, element - thread.base));
  }

  private static long storeElement(Mutator thread, Kind kind, long sp) {
    int size = Operands.size(kind);
    long bottom = sp - size - 2 * SLOT;
    long element = Interpreter.element(thread, bottom, kind.shift());
    if (element == 0) return 0;
    thread.memory.put(kind, element - thread.base, Operands.read(sp - size, size));
    return bottom;
  }

  private static boolean isBooleanArray(GuestThread thread, @Ref int array) {
    return thread.memory.classId(array) == thread.known().booleanArray.id();
  }

  private static boolean canStore(ThreadContext thread, long sp) {
    int array = Raw.getInt(sp - 3 * SLOT);
    return array != 0 && thread.canStore(array, Raw.getInt(sp - SLOT));
  }

  static boolean isInstance(ThreadContext thread, @Ref int object, VmClass type) {
    return object != 0 && thread.classOf(object).isSubtypeOf(type);
  }
}
