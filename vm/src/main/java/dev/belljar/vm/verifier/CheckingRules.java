package dev.belljar.vm.verifier;

import static dev.belljar.vm.verifier.CheckedFrame.BAD_OPERAND;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.OperandKinds;
import dev.belljar.vm.classfile.RawCode;

/** The type checker's rule for each instruction (JVMS 4.10.1.9), apart from where it jumps to. */
final class CheckingRules {
  private final MethodContext context;
  private final RawCode code;
  private final Types types;
  private final CheckedFrame frame;
  private final MemberCheckingRules members;

  CheckingRules(MethodContext context, CheckedFrame frame) {
    this.context = context;
    this.code = context.code;
    this.types = context.types;
    this.frame = frame;
    this.members = new MemberCheckingRules(context, frame);
  }

  void apply(int opcode) {
    int bci = context.bci;
    OperandKinds kinds = OperandKinds.of(opcode);
    switch (opcode) {
      case ACONST_NULL -> frame.push(Type.NULL);
      case LDC, RawCode.LDC2_W -> loadConstant(opcode == RawCode.LDC2_W);
      case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD ->
          frame.push(frame.load(code.local(bci), kinds.pushes().charAt(0)));
      case ISTORE, LSTORE, FSTORE, DSTORE, ASTORE ->
          frame.store(code.local(bci), frame.pop(kinds.pops().charAt(0)));
      case IINC -> frame.load(code.local(bci), 'I');
      case IALOAD, LALOAD, FALOAD, DALOAD, AALOAD, BALOAD, CALOAD, SALOAD ->
          frame.push(types.componentOf(popArrayAndIndex(opcode)));
      case IASTORE, LASTORE, FASTORE, DASTORE, AASTORE, BASTORE, CASTORE, SASTORE -> {
        if (opcode == AASTORE) {
          frame.pop(types.object);
        } else {
          frame.pop(kinds.pops().charAt(2));
        }
        popArrayAndIndex(opcode);
      }
      case POP, POP2, DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2, SWAP -> shuffle(opcode);
      case TABLESWITCH, LOOKUPSWITCH -> checkSwitch();
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN ->
          returnValue(frame.pop(kinds.pops().charAt(0)));
      case RETURN -> returnVoid();
      case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> members.accessField(opcode);
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE, INVOKEDYNAMIC ->
          members.invoke(opcode);
      case NEW -> {
        require(classOperand().isClass(), "Illegal new instruction");
        frame.push(types.uninitialized(bci));
      }
      case NEWARRAY -> newPrimitiveArray();
      case ANEWARRAY -> {
        Type component = classOperand();
        frame.pop(Type.INT);
        require(
            component.dimensions() < MethodContext.MAX_DIMENSIONS,
            "Illegal anewarray instruction, array has more than 255 dimensions");
        frame.push(types.arrayOf(component));
      }
      case MULTIANEWARRAY -> newMultiArray();
      case ARRAYLENGTH -> {
        Type array = frame.pop('A');
        if (!array.isArray() && array != Type.NULL) {
          throw frame.badPopped(BAD_OPERAND + " in arraylength", array, "array type");
        }
        frame.push(Type.INT);
      }
      case ATHROW -> frame.pop(types.throwable);
      case CHECKCAST, INSTANCEOF -> {
        Type target = classOperand();
        frame.pop(types.object);
        frame.push(opcode == CHECKCAST ? target : Type.INT);
      }
      default -> {
        for (int i = kinds.pops().length() - 1; i >= 0; i--) {
          frame.pop(kinds.pops().charAt(i));
        }
        if (!kinds.pushes().isEmpty()) {
          frame.push(Type.primitive(kinds.pushes().charAt(0)));
        }
      }
    }
  }

  private void require(boolean condition, String summary) {
    if (!condition) {
      throw context.reject(summary);
    }
  }

  private Type classOperand() {
    int index = code.poolIndex(context.bci);
    members.requireEntry(index, context.pool.tag(index) == ConstantPool.CLASS);
    return types.ofClassEntry(index);
  }

  private void loadConstant(boolean wide) {
    int index = code.poolIndex(context.bci);
    String descriptor = context.pool.loadableDescriptor(index);
    Type type = descriptor == null ? Type.TOP : types.ofDescriptor(descriptor);
    members.requireEntry(index, type != Type.TOP && type.isWide() == wide);
    frame.push(type);
  }

  private Type popArrayAndIndex(int opcode) {
    frame.pop(Type.INT);
    Type array = frame.pop('A');
    char element = OperandKinds.arrayElement(opcode);
    if (!array.isArrayOf(element)) {
      Type expected = element == 'A' ? types.arrayOf(types.object) : types.named("[" + element);
      throw frame.badPopped(BAD_OPERAND + " in " + context.mnemonic(), array, expected);
    }
    return array == Type.NULL && element != 'A' ? types.named("[" + element) : array;
  }

  private void shuffle(int opcode) {
    int moved = OperandKinds.shuffledSlots(opcode);
    requireWholeValues(0, moved);
    requireWholeValues(moved, OperandKinds.skippedSlots(opcode));
    context.frame.shuffle(opcode);
    frame.checkDepth();
  }

  /** Checks that up to two slots, under some others, hold usable values and split none. */
  private void requireWholeValues(int above, int slots) {
    for (int i = 0; i < slots; i++) {
      int index = frame.indexUnder(above + i);
      Type slot = context.frame.operand(index);
      boolean mayBeWide = slots - i == 2;
      if (mayBeWide && slot.kind == Type.Kind.SECOND_HALF) {
        return;
      }
      if (slot == Type.TOP || slot.kind == Type.Kind.SECOND_HALF) {
        throw frame.badOperand(
            mayBeWide ? BAD_OPERAND + " in " + context.mnemonic() : BAD_OPERAND,
            index,
            "category1 type");
      }
    }
  }

  private void checkSwitch() {
    require(
        context.classFile.majorVersion() >= V1_7 || code.hasZeroPadding(context.bci),
        "Nonzero padding byte in lookupswitch or tableswitch");
    frame.pop(Type.INT);
    require(code.hasAscendingKeys(context.bci), "Bad lookupswitch instruction");
  }

  private void returnValue(Type value) {
    if (context.resultType == null) {
      throw frame.badPopped("Method does not expect a return value", value, "void");
    }
    if (!frame.isAssignable(value, context.resultType)) {
      throw frame.badPopped(
          "Bad return type", value, context.resultType + " (from method signature)");
    }
  }

  private void returnVoid() {
    require(context.resultType == null, "Method expects a return value");
    require(
        !frame.thisUninitialized || !context.method.name().equals("<init>"),
        "Constructor must call super() or this() before return");
  }

  private void newPrimitiveArray() {
    Type array = types.primitiveArray(code.byteAt(context.bci + 1));
    if (array == null) {
      throw context.reject("Illegal newarray instruction");
    }
    frame.pop(Type.INT);
    frame.push(array);
  }

  private void newMultiArray() {
    Type array = classOperand();
    int dimensions = code.byteAt(context.bci + 3);
    require(array.isArray(), "Illegal constant pool index in multianewarray instruction");
    if (dimensions == 0 || dimensions > array.dimensions()) {
      throw context.reject("Illegal dimension in multianewarray instruction: " + dimensions);
    }
    for (int i = 0; i < dimensions; i++) {
      frame.pop(Type.INT);
    }
    frame.push(array);
  }
}
