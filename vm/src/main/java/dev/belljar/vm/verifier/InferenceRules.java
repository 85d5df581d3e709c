package dev.belljar.vm.verifier;

import static dev.belljar.vm.verifier.TypeInference.CONSTRUCTOR_FAILED;
import static dev.belljar.vm.verifier.TypeInference.MAYBE_UNCONSTRUCTED;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.OperandKinds;
import dev.belljar.vm.classfile.RawCode;
import java.util.Objects;

/**
 * What each instruction needs of the frame and does to it under type inference (JVMS 4.10.2.2). An
 * instruction first takes operands of the right kinds, and only then asks about their classes.
 */
final class InferenceRules {
  private static final String NOT_AN_OBJECT = "Expecting to find object/array on stack";
  private static final String WRONG_RESULT = "Wrong return type in function";
  private static final String PROTECTED_DATA = "Bad access to protected data";

  private final MethodContext context;
  private final RawCode code;
  private final ConstantPool pool;
  private final Types types;
  private final Frame frame;
  private final TypeLattice lattice;
  private final InferenceErrors errors;
  private boolean constructedThis;

  InferenceRules(MethodContext context, TypeLattice lattice, InferenceErrors errors) {
    this.context = context;
    this.code = context.code;
    this.pool = context.pool;
    this.types = context.types;
    this.frame = context.frame;
    this.lattice = lattice;
    this.errors = errors;
  }

  /** Whether the last instruction was the call of {@code super(...)} or {@code this(...)}. */
  boolean constructedThis() {
    return constructedThis;
  }

  /** Applies the current instruction to the frame, and returns the flags that hold after it. */
  int apply(int opcode, int flags) {
    int bci = context.bci;
    OperandKinds kinds = OperandKinds.of(opcode);
    constructedThis = false;
    switch (opcode) {
      case ACONST_NULL -> frame.push(Type.NULL);
      case LDC, RawCode.LDC2_W ->
          frame.push(
              types.ofDescriptor(
                  Objects.requireNonNull(pool.loadableDescriptor(code.poolIndex(bci)))));
      case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD -> frame.push(load(kinds.pushes().charAt(0)));
      case IINC -> load('I');
      case RET -> load('R');
      case JSR -> frame.push(types.returnAddress(bci + code.jumps(bci)[0]));
      case ISTORE, LSTORE, FSTORE, DSTORE ->
          frame.store(code.local(bci), pop(kinds.pops().charAt(0)));
      case ASTORE ->
          frame.store(
              code.local(bci),
              popIf(
                  top().isReference() || top().kind == Type.Kind.RETURN_ADDRESS,
                  NOT_AN_OBJECT,
                  "reference type"));
      case IFNULL, IFNONNULL -> popIf(top().isReference(), NOT_AN_OBJECT, "reference type");
      case IALOAD, LALOAD, FALOAD, DALOAD, AALOAD, BALOAD, CALOAD, SALOAD -> {
        Type array = popArrayAndIndex(opcode);
        frame.push(
            opcode == AALOAD ? types.componentOf(array) : Type.primitive(kinds.pushes().charAt(0)));
      }
      case IASTORE, LASTORE, FASTORE, DASTORE, AASTORE, BASTORE, CASTORE, SASTORE -> {
        pop(kinds.pops().charAt(2));
        popArrayAndIndex(opcode);
      }
      case POP, POP2, DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2, SWAP -> shuffle(opcode);
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> checkReturn(kinds, flags);
      case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> accessField(opcode, code.poolIndex(bci));
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
          invoke(opcode, code.poolIndex(bci));
      case NEW -> create(types.uninitialized(bci));
      case NEWARRAY, ANEWARRAY, MULTIANEWARRAY -> createArray(opcode);
      case ARRAYLENGTH -> {
        popIf(
            top().isArray() || top() == Type.NULL,
            "Expecting to find array on stack",
            "array type");
        frame.push(Type.INT);
      }
      case ATHROW -> {
        Type thrown =
            popIf(
                top().isClass() || top() == Type.NULL,
                "Expecting to find object on stack",
                types.throwable);
        errors.requireAssignable(
            lattice, thrown, types.throwable, "Can only throw Throwable objects");
      }
      default -> {
        for (int i = kinds.pops().length() - 1; i >= 0; i--) {
          pop(kinds.pops().charAt(i));
        }
        if (!kinds.pushes().isEmpty()) {
          frame.push(
              opcode == CHECKCAST ? classOperand(bci) : Type.primitive(kinds.pushes().charAt(0)));
        }
      }
    }
    return constructedThis ? flags & ~MAYBE_UNCONSTRUCTED : flags;
  }

  private Type classOperand(int bci) {
    return types.ofClassEntry(code.poolIndex(bci));
  }

  /** Reads the instruction's local as a kind in {@link OperandKinds}, or R for a return address. */
  private Type load(char kind) {
    int index = code.local(context.bci);
    Type found = frame.local(index);
    Type expected = Type.primitive(kind);
    boolean isAddress = found.kind == Type.Kind.RETURN_ADDRESS;
    if (kind == 'R'
        ? isAddress
        : kind == 'A'
            ? found.isReference()
            : found == expected
                && (!found.isWide() || frame.local(index + 1) == found.secondHalf())) {
      return found;
    }
    String register =
        expected.isWide() ? "pair " + index + "/" + (index + 1) : Integer.toString(index);
    String problem = "Register " + register + " contains wrong type";
    if (isAddress && kind == 'A') {
      problem = "Cannot load return address from register " + register;
    } else if (index + (expected.isWide() ? 1 : 0) >= frame.locals().length) {
      problem = "Accessing value from uninitialized register " + register;
    }
    throw errors.mismatch(
        problem, found, kind == 'R' ? "returnAddress" : kind == 'A' ? "reference type" : expected);
  }

  private Type slotUnder(int slots) {
    errors.require(slots < frame.depth(), "Unable to pop operand off an empty stack");
    return frame.operand(frame.depth() - 1 - slots);
  }

  /** The value on top of the stack, whether it takes one slot or two. */
  private Type top() {
    return slotUnder(slotUnder(0).kind == Type.Kind.SECOND_HALF ? 1 : 0);
  }

  private Type popIf(boolean suits, String problem, Object expected) {
    Type found = top();
    if (!suits) {
      throw errors.mismatch(problem, found, expected);
    }
    frame.drop(found.isWide() ? 2 : 1);
    return found;
  }

  private Type pop(char kind) {
    return popKindOf(kind == 'A' ? types.object : Type.primitive(kind));
  }

  /** Pops that very primitive, or any initialised object. */
  private Type popKindOf(Type expected) {
    if (expected.isObject()) {
      return popIf(top().isObject(), NOT_AN_OBJECT, expected);
    }
    return popIf(
        top() == expected,
        top() == expected ? "" : "Expecting to find " + expected + " on stack",
        expected);
  }

  private Type popArrayAndIndex(int opcode) {
    pop('I');
    char element = OperandKinds.arrayElement(opcode);
    if (!top().isArrayOf(element)) {
      String elements =
          switch (element) {
            case 'A' -> "objects or arrays";
            case 'B' -> "bytes or Booleans";
            default -> Descriptors.javaName(String.valueOf(element)) + "s";
          };
      throw errors.mismatch(
          "Expecting to find array of " + elements + " on stack", top(), "an array of " + elements);
    }
    return pop('A');
  }

  private void shuffle(int opcode) {
    int moved = OperandKinds.shuffledSlots(opcode);
    for (int slots : new int[] {moved, moved + OperandKinds.skippedSlots(opcode)}) {
      errors.require(
          slotUnder(slots - 1).kind != Type.Kind.SECOND_HALF,
          "Attempt to split long or double on the stack");
    }
    frame.shuffle(opcode);
  }

  private void checkReturn(OperandKinds kinds, int flags) {
    boolean isVoid = kinds.pops().isEmpty();
    errors.require(
        !isVoid || (flags & MAYBE_UNCONSTRUCTED) == 0, "Constructor must call super() or this()");
    errors.require((flags & CONSTRUCTOR_FAILED) == 0, "Cannot return normally");
    Type value = isVoid ? null : pop(kinds.pops().charAt(0));
    if (value == null || context.resultType == null) {
      errors.require(value == context.resultType, WRONG_RESULT);
    } else {
      errors.requireAssignable(lattice, value, context.resultType, WRONG_RESULT);
    }
  }

  private void accessField(int opcode, int index) {
    Type declared = context.classes.mention(types.ofDescriptor(pool.memberDescriptor(index)));
    boolean stores = opcode == PUTSTATIC || opcode == PUTFIELD;
    Type value = stores ? popFieldOperand(opcode, index, declared) : declared;
    if (opcode >= GETFIELD) {
      Type target = popFieldOperand(opcode, index, types.object);
      errors.requireAssignable(
          lattice, target, types.holderOf(index), "Incompatible type for getting or setting field");
      checkProtected(index, target);
    }
    errors.requireAssignable(lattice, value, declared, "Bad type in putfield/putstatic");
    if (!stores) {
      frame.push(declared);
    }
  }

  /** A constructor may set its own class's fields before it calls the next one. */
  private Type popFieldOperand(int opcode, int index, Type expected) {
    if (opcode == PUTFIELD
        && expected.isObject()
        && top() == Type.UNINITIALIZED_THIS
        && context.classes.isOwnField(index)) {
      frame.drop(1);
      return types.current;
    }
    return popKindOf(expected);
  }

  private void checkProtected(int index, Type receiver) {
    if (receiver != types.current
        && context.classes.isInheritedProtected(index)
        && !context.classes.isArrayClone(index, receiver)) {
      errors.requireAssignable(lattice, receiver, types.current, PROTECTED_DATA);
    }
  }

  private void invoke(int opcode, int index) {
    Types.Call call = types.ofCall(pool.memberDescriptor(index));
    Type[] arguments = new Type[call.parameters().size()];
    for (int i = arguments.length - 1; i >= 0; i--) {
      arguments[i] = popKindOf(call.parameters().get(i));
    }
    if (pool.memberName(index).equals("<init>")) {
      construct(index);
    } else if (opcode != INVOKESTATIC) {
      Type receiver = pop('A');
      errors.requireAssignable(
          lattice,
          receiver,
          types.holderOf(index),
          "Incompatible object argument for function call");
      if (opcode == INVOKESPECIAL) {
        errors.requireAssignable(
            lattice, receiver, types.current, "Incompatible object argument for invokespecial");
      }
      if (opcode != INVOKEINTERFACE) {
        checkProtected(index, receiver);
      }
    }
    for (int i = 0; i < arguments.length; i++) {
      errors.requireAssignable(
          lattice,
          arguments[i],
          context.classes.mention(call.parameters().get(i)),
          "Incompatible argument to function");
    }
    Type result = call.result();
    if (result != null) {
      frame.push(context.classes.mention(result));
    }
  }

  private void construct(int index) {
    Type object =
        popIf(
            top().isUninitialized(),
            "Expecting to find uninitialized object on stack",
            "uninitialized");
    Type holder = types.holderOf(index);
    constructedThis = object == Type.UNINITIALIZED_THIS;
    Type created = constructedThis ? types.current : classOperand(object.offset);
    if (holder != created && !(constructedThis && context.classes.namesDirectSuperclass(holder))) {
      throw errors.mismatch("Call to wrong initialization method", holder, created);
    }
    checkProtected(index, created);
    frame.replace(object, created);
  }

  /** Two objects from one {@code new} would be told apart by nothing, so the older must be gone. */
  private void create(Type object) {
    for (int i = 0; i < frame.depth(); i++) {
      errors.require(frame.operand(i) != object, "Uninitialized object on stack at creating point");
    }
    frame.replace(object, Type.TOP);
    frame.push(object);
  }

  private void createArray(int opcode) {
    int bci = context.bci;
    for (int left = opcode == MULTIANEWARRAY ? code.byteAt(bci + 3) : 1; left > 0; left--) {
      pop('I');
    }
    frame.push(
        switch (opcode) {
          case NEWARRAY -> Objects.requireNonNull(types.primitiveArray(code.byteAt(bci + 1)));
          case ANEWARRAY -> types.arrayOf(classOperand(bci));
          default -> classOperand(bci);
        });
  }
}
