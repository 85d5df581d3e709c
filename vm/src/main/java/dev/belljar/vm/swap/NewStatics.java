package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a static initialiser down to what concerns the added statics.
 *
 * <p>The code falls into statements at each point that no operand, live local, jump or handler
 * crosses. A statement stays if it assigns an added static, or if it uses one and assigns no other.
 * So the block that fills a new map runs, and no old static is reset. Any other statement is jumped
 * over, which leaves the types as they were verified.
 */
public final class NewStatics {
  private static final int MAX_FOLLOWED = 64;

  private final VmClass revision;
  private final Set<String> added = new HashSet<>();
  private final MethodBody body;

  /** What some code does with the statics of the class. */
  private static final class Uses {
    boolean readsNew;
    boolean writesNew;
    boolean writesOld;
  }

  private NewStatics(VmClass revision, MethodBody body) {
    this.revision = revision;
    this.body = body;
    for (VmField field : revision.fields()) added.add(field.name());
  }

  /** Runs in place of the revision's whole initialiser, which is then never needed. */
  public static void initialize(GuestThread thread, Revisions.Proposal proposal) {
    VmClass revision = proposal.revision();
    Initialization.setConstantValues(thread, revision.fields(), revision.pool());
    VmMethod initializer = revision.declaredMethod("<clinit>", "()V");
    if (initializer == null || !initializer.isStatic() || revision.fields().length == 0) return;
    initializer.setBody(
        new NewStatics(revision, Enums.withLiveOrdinals(initializer.body(), proposal)).cut());
    Calls.exact(thread, initializer);
  }

  private MethodBody cut() {
    BitSet starts = statementStarts();
    Map<Integer, Integer> skips = new HashMap<>();
    for (int start = 0, end; (end = starts.nextSetBit(start + 1)) > 0; start = end) {
      Uses uses = new Uses();
      note(body, start, end, uses, new HashSet<>());
      if (!(uses.writesNew || (uses.readsNew && !uses.writesOld))) skips.put(start, end);
    }
    return body.edited(
        pc -> {
          Integer end = skips.get(pc);
          if (end != null) return Instruction.of(GOTO, end);
          if (body.opcode(pc) != PUTSTATIC || !isOwn(body, pc) || isNew(body, pc))
            return body.instruction(pc);
          return Kind.of(body.pool().memberDescriptor(body.poolIndex(pc)).charAt(0)).isWide()
              ? POP2
              : POP;
        },
        cases -> cases);
  }

  /**
   * Follows calls of the class's own static methods, to which an initialiser may leave its
   * assignments.
   */
  private void note(MethodBody code, int start, int end, Uses uses, Set<VmMethod> followed) {
    for (int pc = start; pc < end; pc++) {
      int opcode = code.opcode(pc);
      if ((opcode != GETSTATIC && opcode != PUTSTATIC && opcode != INVOKESTATIC)
          || !isOwn(code, pc)) continue;
      if (opcode == INVOKESTATIC) {
        int index = code.poolIndex(pc);
        VmMethod callee =
            revision.declaredMethod(
                code.pool().memberName(index), code.pool().memberDescriptor(index));
        if (callee != null
            && callee.info().code() != null
            && followed.size() < MAX_FOLLOWED
            && followed.add(callee)) note(callee.body(), 0, callee.body().length(), uses, followed);
      } else if (opcode == GETSTATIC) {
        uses.readsNew |= code == body && isNew(code, pc);
      } else if (isNew(code, pc)) {
        uses.writesNew = true;
      } else {
        uses.writesOld = true;
      }
    }
  }

  private boolean isOwn(MethodBody code, int pc) {
    return code.pool()
        .className(code.pool().memberClassIndex(code.poolIndex(pc)))
        .equals(revision.name());
  }

  private boolean isNew(MethodBody code, int pc) {
    return added.contains(code.pool().memberName(code.poolIndex(pc)));
  }

  private BitSet statementStarts() {
    BitSet starts = new BitSet();
    BitSet[] live = liveLocals();
    for (int pc = 0; pc < body.length(); pc++) {
      if (live[pc].isEmpty()
          && body.states().isReachable(pc)
          && body.states().kindsBefore(pc).length == body.maxLocals()) starts.set(pc);
    }
    for (int pc = 0; pc < body.length(); pc++) {
      int from = pc;
      body.forEachSuccessor(
          pc, to -> starts.clear(Math.min(from, to) + 1, to > from ? to : from + 1));
    }
    for (Handler handler : body.handlers())
      starts.clear(
          Math.min(handler.start(), handler.target()) + 1,
          Math.max(handler.end(), handler.target() + 1));
    return starts;
  }

  private BitSet[] liveLocals() {
    BitSet[] live = new BitSet[body.length()];
    Arrays.setAll(live, _ -> new BitSet());
    for (boolean changed = body.maxLocals() > 0; changed; ) {
      changed = false;
      for (int pc = body.length() - 1; pc >= 0; pc--) {
        BitSet before = new BitSet();
        body.forEachSuccessor(pc, next -> before.or(live[next]));
        int opcode = body.opcode(pc);
        if (Instruction.isLoad(opcode) || Instruction.isStore(opcode) || opcode == IINC)
          before.set(Instruction.index(body.instruction(pc)), !Instruction.isStore(opcode));
        for (Handler handler : body.handlers())
          if (handler.covers(pc)) before.or(live[handler.target()]);
        changed |= !before.equals(live[pc]);
        live[pc] = before;
      }
    }
    return live;
  }
}
