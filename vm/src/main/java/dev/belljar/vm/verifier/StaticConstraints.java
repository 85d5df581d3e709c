package dev.belljar.vm.verifier;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.OperandKinds;
import dev.belljar.vm.classfile.RawCode;

/**
 * The checks that type inference makes on every instruction and handler, reachable or not, before
 * it looks at types (JVMS 4.9.1).
 */
final class StaticConstraints {
  private final MethodContext context;
  private final RawCode code;
  private final ConstantPool pool;
  private final Types types;
  private final InferenceErrors errors;

  StaticConstraints(MethodContext context, InferenceErrors errors) {
    this.context = context;
    this.code = context.code;
    this.pool = context.pool;
    this.types = context.types;
    this.errors = errors;
  }

  void check(TypeLattice lattice) {
    if (!context.findInstructions(false)) {
      throw errors.reject(
          (code.length(context.bci) == 0
                  ? "Illegal instruction found"
                  : "Code stops in the middle of instruction  starting")
              + " at offset "
              + context.bci);
    }
    for (int bci = 0; bci < code.size(); bci += code.length(bci)) {
      context.bci = bci;
      checkOperands(bci, code.opcode(bci));
    }
    for (ExceptionHandler handler : context.attribute.handlers()) {
      context.bci = handler.handlerPc();
      errors.require(context.attribute.maxStack() > 0, "Stack size too large");
      if (!context.isInstruction(handler.startPc())
          || !context.isInstructionOrEnd(handler.endPc())) {
        throw errors.formatError("Illegal exception table range");
      }
      if (handler.handlerPc() == 0 || !context.isInstruction(handler.handlerPc())) {
        throw errors.formatError("Illegal exception table handler");
      }
      errors.requireAssignable(
          lattice,
          context.classes.mention(context.caughtBy(handler)),
          types.throwable,
          "catch_type not a subclass of Throwable");
    }
  }

  private void checkOperands(int bci, int opcode) {
    switch (opcode) {
      case TABLESWITCH, LOOKUPSWITCH -> checkSwitch(bci);
      case LDC, RawCode.LDC2_W -> checkConstant(code.poolIndex(bci), opcode == RawCode.LDC2_W);
      case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> entryOf(ConstantPool.FIELD_REF);
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC ->
          checkCall(opcode, entryOf(ConstantPool.METHOD_REF));
      case INVOKEINTERFACE -> {
        int index = entryOf(ConstantPool.INTERFACE_METHOD_REF);
        checkCall(opcode, index);
        errors.require(
            context.hasRightArgumentCount(index), "Inconsistent args_size for invokeinterface");
        errors.require(
            code.byteAt(bci + 4) == 0, "Fourth operand byte of invokeinterface must be zero");
      }
      case INVOKEDYNAMIC ->
          throw errors.reject("invokedynamic bytecode is not supported in this class file version");
      case CHECKCAST, INSTANCEOF -> classOperand();
      case NEW ->
          errors.require(classOperand().isClass(), "Illegal creation of multi-dimensional array");
      case ANEWARRAY ->
          errors.require(
              classOperand().dimensions() < MethodContext.MAX_DIMENSIONS,
              "Array with too many dimensions");
      case MULTIANEWARRAY -> {
        int dimensions = code.byteAt(bci + 3);
        errors.require(
            classOperand().dimensions() >= dimensions && dimensions > 0,
            "Illegal dimension argument");
      }
      case NEWARRAY ->
          errors.require(
              types.primitiveArray(code.byteAt(bci + 1)) != null, "Bad type passed to newarray");
      default -> {
        if (RawCode.usesLocal(opcode)) {
          errors.require(
              code.local(bci) + OperandKinds.localSlots(opcode) <= context.attribute.maxLocals(),
              "Illegal local variable number");
        }
        for (int jump : code.jumps(bci)) {
          errors.require(
              context.isInstruction((long) bci + jump), "Illegal target of jump or branch");
        }
      }
    }
  }

  private void checkSwitch(int bci) {
    errors.require(code.hasZeroPadding(bci), "Non zero padding bytes in switch");
    int[] jumps = code.jumps(bci);
    errors.require(
        context.isInstruction((long) bci + jumps[0]), "Illegal default target in switch");
    errors.require(code.hasAscendingKeys(bci), "Unsorted lookup switch");
    for (int jump : jumps) {
      errors.require(context.isInstruction((long) bci + jump), "Illegal branch in tableswitch");
    }
  }

  private void checkConstant(int index, boolean wide) {
    requireEntry(
        index,
        switch (pool.tag(index)) {
          case ConstantPool.LONG, ConstantPool.DOUBLE -> wide;
          case ConstantPool.INTEGER, ConstantPool.FLOAT, ConstantPool.STRING -> !wide;
          case ConstantPool.CLASS -> !wide && context.classFile.majorVersion() >= V1_5;
          default -> false;
        });
  }

  private void checkCall(int opcode, int index) {
    String name = pool.memberName(index);
    if (name.equals("<init>")) {
      errors.require(opcode == INVOKESPECIAL, "Must call initializers using invokespecial");
      return;
    }
    errors.require(!name.startsWith("<"), "Illegal call to internal method");
    Type holder = types.holderOf(index);
    errors.require(
        opcode != INVOKESPECIAL
            || holder == types.current
            || context.classes.namesSuperclass(holder),
        "Illegal use of nonvirtual function call");
  }

  private Type classOperand() {
    return types.ofClassEntry(entryOf(ConstantPool.CLASS));
  }

  private int entryOf(int tag) {
    int index = code.poolIndex(context.bci);
    requireEntry(index, pool.tag(index) == tag);
    context.classes.mention(
        tag == ConstantPool.CLASS ? types.ofClassEntry(index) : types.holderOf(index));
    return index;
  }

  private void requireEntry(int index, boolean suits) {
    errors.require(index > 0 && index < pool.size(), "Illegal constant pool index");
    errors.require(suits, "Illegal type in constant pool");
  }
}
