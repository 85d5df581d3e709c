package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.Descriptors;
import org.jspecify.annotations.Nullable;

/** The type checker's view of the current frame: each access makes its checks (JVMS 4.10.1). */
final class CheckedFrame {
  static final String BAD_OPERAND = "Bad type on operand stack";
  private static final String NO_SUCH_LOCAL = "Local variable table overflow";
  private static final String ANY_REFERENCE = "reference type";

  private final MethodContext context;
  private final Frame frame;
  private final TypeLattice lattice;
  private final int maxStack;
  private final int maxLocals;

  /** Whether a constructor has yet to call another (flagThisUninit). */
  boolean thisUninitialized;

  CheckedFrame(MethodContext context) {
    this.context = context;
    this.frame = context.frame;
    this.lattice = TypeLattice.forChecking(context);
    this.maxStack = context.attribute.maxStack();
    this.maxLocals = context.attribute.maxLocals();
    this.thisUninitialized = context.startsUninitialized();
  }

  boolean isAssignable(Type from, Type to) {
    return lattice.isAssignable(from, to);
  }

  void push(Type type) {
    frame.push(type);
    checkDepth();
  }

  void checkDepth() {
    if (frame.depth() > maxStack) {
      throw overflow();
    }
  }

  Rejection overflow() {
    return context.reject("Operand stack overflow", "Exceeded max stack size.");
  }

  /** The index of the slot that lies under some others, which must be there. */
  int indexUnder(int slots) {
    if (slots >= frame.depth()) {
      throw context.reject("Operand stack underflow", "Attempt to pop empty stack.");
    }
    return frame.depth() - 1 - slots;
  }

  Type top() {
    return frame.operand(indexUnder(0));
  }

  Type pop(Type expected) {
    if (expected.isWide()) {
      if (top() != expected.secondHalf()) {
        throw badOperand(BAD_OPERAND, indexUnder(0), expected.secondHalf());
      }
      frame.drop(1);
    }
    Type found = top();
    if (!isAssignable(found, expected)) {
      throw badOperand(BAD_OPERAND, indexUnder(0), expected);
    }
    frame.drop(1);
    return found;
  }

  /** Pops a value of a kind in {@link OperandKinds}. A reference may be uninitialised. */
  Type pop(char kind) {
    if (kind != 'A') {
      indexUnder(Descriptors.slots(kind) - 1); // Too few slots outrank a wrong type.
      return pop(Type.primitive(kind));
    }
    Type found = top();
    if (!found.isReference()) {
      throw badOperand(BAD_OPERAND, indexUnder(0), ANY_REFERENCE);
    }
    frame.drop(1);
    return found;
  }

  Rejection badOperand(String summary, int index, Object expected) {
    return context.reject(
        summary, MethodContext.mismatch(frame.operand(index), "stack[" + index + "]", expected));
  }

  /** Rejects a value that has just been popped, for the instruction's own reasons. */
  Rejection badPopped(String summary, Type found, Object expected) {
    frame.push(found);
    return badOperand(summary, frame.depth() - (found.isWide() ? 2 : 1), expected);
  }

  Type load(int index, char kind) {
    Type found = frame.local(index);
    Type expected = Type.primitive(kind);
    if (expected.isWide() ? index + 1 >= frame.locals().length : index >= maxLocals) {
      throw badIndex(expected.isWide() ? "get long/double overflows locals" : NO_SUCH_LOCAL, index);
    }
    if (kind == 'A' ? !found.isReference() : found != expected) {
      throw context.reject(
          "Bad local variable type",
          MethodContext.mismatch(
              found, "locals[" + index + "]", kind == 'A' ? ANY_REFERENCE : expected));
    }
    return found;
  }

  void store(int index, Type type) {
    if (index + (type.isWide() ? 2 : 1) > maxLocals) {
      throw badIndex(NO_SUCH_LOCAL, index);
    }
    frame.store(index, type);
  }

  private Rejection badIndex(String summary, int index) {
    return context.reject(summary, "Local index " + index + " is invalid");
  }

  /** Why the current locals, with some operands and flag, do not suit a frame; null if they do. */
  @Nullable String conflictWith(StackMap.Entry target, Type[] operands, boolean uninitialized) {
    if (operands.length != target.stack().length) {
      return "Current frame's stack size doesn't match stackmap.";
    }
    String conflict = conflict("locals", frame.locals(), target.locals());
    if (conflict == null) {
      conflict = conflict("stack", operands, target.stack());
    }
    if (conflict == null && uninitialized && !target.thisUninitialized()) {
      return "Current frame's flags are not assignable to stack map frame's.";
    }
    return conflict;
  }

  private @Nullable String conflict(String part, Type[] actual, Type[] declared) {
    if (actual == declared) {
      return null;
    }
    context.budget.spend(declared.length);
    for (int i = 0; i < declared.length; i++) {
      Type found = Frame.localIn(actual, i);
      if (!isAssignable(found, declared[i])) {
        String place = part + "[" + i + "]";
        return MethodContext.mismatch(found, place, declared[i] + " (stack map, " + place + ")");
      }
    }
    return null;
  }
}
