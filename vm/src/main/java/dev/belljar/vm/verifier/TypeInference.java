package dev.belljar.vm.verifier;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.OperandKinds;
import dev.belljar.vm.classfile.RawCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Verification by type inference (JVMS 4.10.2), for class files without stack maps. It sweeps the
 * code in order until no state changes. Since merging two classes loads them, that order is visible
 * to class loaders, and it is HotSpot's.
 */
final class TypeInference {
  // What may be true of this on some path to an instruction. Merging takes the union.
  static final int MAYBE_UNCONSTRUCTED = 1;
  static final int CONSTRUCTOR_FAILED = 2;

  /** What a state costs, in references, apart from the arrays and sets that it may share. */
  private static final int STATE_SIZE = 12;

  private record State(Type[] locals, Type[] stack, int flags, ActiveSubroutines subroutines) {}

  private final MethodContext context;
  private final RawCode code;
  private final Frame frame;
  private final Budget budget;
  private final TypeLattice lattice;
  private final InferenceErrors errors;
  private final InferenceRules rules;
  private final @Nullable State[] states;
  private final BitSet changed = new BitSet();

  /** By the offset of a subroutine: the {@code jsr}s that call it, and its one {@code ret}. */
  private final Map<Integer, List<Integer>> callers = new HashMap<>();

  private final Map<Integer, Integer> returns = new HashMap<>();

  /** For each handler, the last state merged into it. Most instructions bring nothing new. */
  private final @Nullable State[] lastCaught;

  TypeInference(MethodContext context) {
    this.context = context;
    this.code = context.code;
    this.frame = context.frame;
    this.budget = context.budget;
    this.lattice = TypeLattice.forInference(context);
    this.errors = new InferenceErrors(context);
    this.rules = new InferenceRules(context, lattice, errors);
    this.states = new State[code.size()];
    this.lastCaught = new State[context.attribute.handlers().size()];
  }

  void check() {
    new StaticConstraints(context, errors).check(lattice);
    for (int bci = 0; bci < code.size(); bci += code.length(bci)) {
      if (code.opcode(bci) == JSR) {
        callers.computeIfAbsent(bci + code.jumps(bci)[0], _ -> new ArrayList<>()).add(bci);
      }
    }
    for (Type argument : frame.locals()) {
      context.classes.mention(argument);
    }
    if (context.resultType != null) {
      context.classes.mention(context.resultType);
    }
    int flags = context.startsUninitialized() ? MAYBE_UNCONSTRUCTED : 0;
    mergeInto(0, new State(frame.locals(), Frame.EMPTY, flags, ActiveSubroutines.NONE));
    while (!changed.isEmpty()) {
      budget.spend(code.size() / Long.SIZE);
      for (int bci = changed.nextSetBit(0); bci >= 0; bci = changed.nextSetBit(bci + 1)) {
        changed.clear(bci);
        context.bci = bci;
        execute(bci, Objects.requireNonNull(states[bci]));
      }
    }
  }

  private void execute(int bci, State before) {
    budget.spend(STATE_SIZE + before.subroutines.size());
    int opcode = code.opcode(bci);
    frame.reset(before.locals, before.stack);
    int flags = rules.apply(opcode, before.flags);
    errors.require(frame.depth() <= context.attribute.maxStack(), "Stack size too large");
    State after =
        new State(frame.locals(), frame.operands(), flags, subroutinesAfter(bci, opcode, before));
    retain(after, before);

    boolean isCallOrReturn = opcode == JSR || opcode == RET;
    flowToHandlers(isCallOrReturn ? withoutNewObjects(before) : before, after, opcode);
    if (isCallOrReturn) {
      after = withoutNewObjects(after);
    }
    if (opcode == RET) {
      returnFrom(frame.local(code.local(bci)).offset, after);
    } else if (RawCode.fallsThrough(opcode)) {
      mergeInto(bci + code.length(bci), after);
    }
    for (int jump : code.jumps(bci)) {
      Integer ret = opcode == JSR ? returns.get(bci + jump) : null;
      if (ret != null) {
        changed.set(ret); // What it returns with depends on this call's locals.
      }
      mergeInto(bci + jump, after);
    }
  }

  private ActiveSubroutines subroutinesAfter(int bci, int opcode, State before) {
    ActiveSubroutines active = before.subroutines;
    if (opcode == JSR) {
      int entry = bci + code.jumps(bci)[0];
      errors.require(active.touchedBy(entry) == null, "Recursive call to jsr entry");
      return active.enter(entry);
    }
    if (RawCode.usesLocal(opcode)) {
      return active.touch(code.local(bci), OperandKinds.localSlots(opcode));
    }
    for (int i = 0; frame.locals() != before.locals && i < before.locals.length; i++) {
      if (frame.local(i) != before.locals[i]) {
        budget.spend(active.size());
        active = active.touch(i, 1);
      }
    }
    return active;
  }

  private void flowToHandlers(State before, State after, int opcode) {
    boolean constructs =
        opcode == INVOKESPECIAL
            && context.pool.memberName(code.poolIndex(context.bci)).equals("<init>");
    List<ExceptionHandler> handlers = context.attribute.handlers();
    budget.spend(handlers.size());
    for (int i = 0; i < handlers.size(); i++) {
      if (!handlers.get(i).covers(context.bci)) {
        continue;
      }
      // A constructor may throw before or after its object counts as initialised.
      int flags = after.flags | (constructs && rules.constructedThis() ? CONSTRUCTOR_FAILED : 0);
      flowToHandler(i, before, flags);
      if (constructs) {
        flowToHandler(i, after, flags);
      }
    }
  }

  private void flowToHandler(int index, State from, int flags) {
    State last = lastCaught[index];
    if (last == null
        || last.locals != from.locals
        || last.flags != flags
        || last.subroutines != from.subroutines) {
      ExceptionHandler handler = context.attribute.handlers().get(index);
      State caught =
          new State(from.locals, new Type[] {context.caughtBy(handler)}, flags, from.subroutines);
      lastCaught[index] = caught;
      mergeInto(handler.handlerPc(), caught);
    }
  }

  /**
   * An object made by {@code new} cannot be taken into or out of a subroutine before it is
   * initialised.
   */
  private State withoutNewObjects(State state) {
    return new State(
        withoutNewObjects(state.locals),
        withoutNewObjects(state.stack),
        state.flags,
        state.subroutines);
  }

  private Type[] withoutNewObjects(Type[] slots) {
    budget.spend(slots.length);
    Type[] result = slots;
    for (int i = 0; i < slots.length; i++) {
      if (slots[i].isUninitialized() && slots[i] != Type.UNINITIALIZED_THIS) {
        result = result == slots ? copyOf(slots, slots.length) : result;
        result[i] = Type.TOP;
      }
    }
    return result;
  }

  /**
   * After each call, locals that the subroutine touched are as it left them, and others as they
   * were.
   */
  private void returnFrom(int entry, State atReturn) {
    Integer earlier = returns.putIfAbsent(entry, context.bci);
    errors.require(earlier == null || earlier == context.bci, "Multiple returns to single jsr");
    BitSet touched = atReturn.subroutines.touchedBy(entry);
    if (touched == null) {
      throw errors.reject("Illegal return from subroutine");
    }
    ActiveSubroutines outer = atReturn.subroutines.leave(entry);
    budget.retain(outer.size());
    for (int call : Objects.requireNonNull(callers.get(entry)).reversed()) {
      budget.spend(1);
      int next = call + code.length(call);
      errors.require(next < code.size(), "Falling off the end of the code");
      State atCall = states[call];
      if (atCall != null) {
        Type[] locals =
            copyOf(atCall.locals, Math.max(atCall.locals.length, atReturn.locals.length));
        for (int i = 0; i < locals.length; i++) {
          locals[i] = Frame.localIn(touched.get(i) ? atReturn.locals : atCall.locals, i);
        }
        mergeInto(next, new State(locals, atReturn.stack, atReturn.flags, outer));
      }
    }
  }

  private void mergeInto(int target, State incoming) {
    errors.require(target < code.size(), "Falling off the end of the code");
    State known = states[target];
    if (known == null) {
      states[target] = incoming;
      changed.set(target);
      return;
    }
    budget.spend(known.subroutines.size() * (1 + incoming.subroutines.size() / 256));
    Type[] stack = mergeStacks(known.stack, incoming.stack);
    State merged =
        new State(
            mergeLocals(known.locals, incoming.locals),
            stack,
            known.flags | incoming.flags,
            known.subroutines.merge(incoming.subroutines));
    if (merged.locals != known.locals
        || merged.stack != known.stack
        || merged.flags != known.flags
        || merged.subroutines != known.subroutines) {
      budget.retain(merged.subroutines.size());
      states[target] = merged;
      changed.set(target);
    }
  }

  private Type[] mergeStacks(Type[] known, Type[] incoming) {
    if (known.length != incoming.length) {
      throw errors.reject("Inconsistent stack height " + incoming.length + " != " + known.length);
    }
    if (firstConflict(known, incoming, true) < 0) {
      return known;
    }
    Type[] merged = copyOf(known, known.length);
    for (int i = merged.length - 1; i >= 0; i--) {
      merged[i] = lattice.merge(known[i], incoming[i]);
      if (merged[i] == Type.TOP) {
        throw errors.mismatch("Mismatched stack types", incoming[i], known[i]);
      }
    }
    return merged;
  }

  private Type[] mergeLocals(Type[] known, Type[] incoming) {
    int first = firstConflict(known, incoming, false);
    if (first < 0) {
      return known;
    }
    Type[] merged = copyOf(known, known.length);
    for (int i = first; i < merged.length; i++) {
      merged[i] = lattice.merge(known[i], Frame.localIn(incoming, i));
    }
    int used = merged.length;
    while (used > 0 && merged[used - 1] == Type.TOP) {
      used--;
    }
    return Arrays.copyOf(merged, used);
  }

  /**
   * The first slot, from either end, at which what is known does not cover what comes in; or -1.
   */
  private int firstConflict(Type[] known, Type[] incoming, boolean fromTop) {
    if (known != incoming) {
      budget.spend(known.length);
      for (int step = 0; step < known.length; step++) {
        int i = fromTop ? known.length - 1 - step : step;
        if (!lattice.isAssignable(Frame.localIn(incoming, i), known[i])) {
          return i;
        }
      }
    }
    return -1;
  }

  private Type[] copyOf(Type[] slots, int length) {
    budget.retain(length);
    return Arrays.copyOf(slots, length);
  }

  private void retain(State state, State sharedWith) {
    budget.retain(
        state.stack.length
            + (state.locals == sharedWith.locals ? 0 : state.locals.length)
            + (state.subroutines == sharedWith.subroutines ? 0 : state.subroutines.size()));
  }
}
