package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.OperandKinds;
import java.util.Arrays;
import org.objectweb.asm.Opcodes;

/**
 * The types of the locals and operands at some point of a method. A long or a double takes two
 * slots. An array of locals is never changed once made, so that frames can share it and identity
 * tells that nothing has changed; locals beyond its end are {@code top}.
 */
final class Frame {
  static final Type[] EMPTY = {};

  private final Budget budget;
  private Type[] locals;
  private Type[] stack = new Type[16];
  private int depth;

  Frame(Type[] locals, Budget budget) {
    this.locals = locals;
    this.budget = budget;
  }

  void reset(Type[] newLocals, Type[] operands) {
    locals = newLocals;
    depth = 0;
    budget.spend(operands.length);
    for (Type slot : operands) {
      pushSlot(slot);
    }
  }

  Type[] locals() {
    return locals;
  }

  static Type localIn(Type[] locals, int index) {
    return index < locals.length ? locals[index] : Type.TOP;
  }

  Type local(int index) {
    return localIn(locals, index);
  }

  /** Stores a value, and makes the rest of any long or double that it overwrites unusable. */
  void store(int index, Type type) {
    int end = index + (type.isWide() ? 2 : 1);
    if (local(index) == type && (!type.isWide() || local(index + 1) == type.secondHalf())) {
      return;
    }
    Type[] changed = Arrays.copyOf(locals, Math.max(locals.length, end));
    budget.spend(changed.length / 4);
    Arrays.fill(changed, locals.length, changed.length, Type.TOP);
    if (index > 0 && changed[index - 1].isWide()) {
      changed[index - 1] = Type.TOP;
    }
    if (end < changed.length && changed[end].kind == Type.Kind.SECOND_HALF) {
      changed[end] = Type.TOP;
    }
    changed[index] = type;
    if (type.isWide()) {
      changed[index + 1] = type.secondHalf();
    }
    locals = changed;
  }

  /** Replaces a one-slot type wherever it stands. */
  void replace(Type old, Type replacement) {
    budget.spend(depth + locals.length);
    for (int i = 0; i < depth; i++) {
      if (stack[i] == old) {
        stack[i] = replacement;
      }
    }
    Type[] before = locals;
    for (int i = 0; i < before.length; i++) {
      if (before[i] == old) {
        locals = locals == before ? before.clone() : locals;
        locals[i] = replacement;
      }
    }
  }

  int depth() {
    return depth;
  }

  /** A slot of the stack, counted from the bottom. */
  Type operand(int index) {
    return stack[index];
  }

  Type[] operands() {
    return depth == 0 ? EMPTY : Arrays.copyOf(stack, depth);
  }

  void push(Type type) {
    pushSlot(type);
    if (type.isWide()) {
      pushSlot(type.secondHalf());
    }
  }

  private void pushSlot(Type slot) {
    if (depth == stack.length) {
      stack = Arrays.copyOf(stack, 2 * depth);
    }
    stack[depth++] = slot;
  }

  void drop(int slots) {
    depth -= slots;
  }

  /** Carries out one of {@code pop} to {@code swap}, whose operands have been checked. */
  void shuffle(int opcode) {
    int moved = OperandKinds.shuffledSlots(opcode);
    if (opcode >= Opcodes.DUP) {
      int span = moved + OperandKinds.skippedSlots(opcode);
      int base = depth - span;
      for (int i = 0; i < moved; i++) {
        pushSlot(Type.TOP);
      }
      System.arraycopy(stack, base, stack, base + moved, span);
      System.arraycopy(stack, base + span, stack, base, moved);
    }
    if (opcode < Opcodes.DUP || opcode == Opcodes.SWAP) {
      drop(moved);
    }
  }
}
