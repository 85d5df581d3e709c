package dev.belljar.vm.bytecode;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * What each slot of an interpreter frame holds before each instruction. Slots carry no tags, so
 * this is how the collector finds references. It is computed when first needed, which for most
 * methods is never.
 */
public final class FrameStates {
  private static final Kind[] KINDS = Kind.values();
  private static final byte UNUSABLE = (byte) Kind.VOID.ordinal();

  private final MethodBody body;
  private final BitSet blockStarts;

  /** For each reachable block, the ordinals of the kinds of its locals and then its operands. */
  private final byte[] @Nullable [] entries;

  private final Map<Integer, int[]> referenceSlots = new ConcurrentHashMap<>();

  /** A frame being stepped through a block. */
  private final class State {
    final byte[] slots = new byte[body.maxLocals() + body.maxStack()];
    int top;

    void load(byte[] entry) {
      System.arraycopy(entry, 0, slots, 0, entry.length);
      top = entry.length;
    }

    void set(int slot, Kind kind) {
      slots[slot] = (byte) kind.ordinal();
      if (kind.isWide()) slots[slot + 1] = UNUSABLE;
    }

    void step(int pc) {
      int opcode = body.opcode(pc);
      if (StackEffect.isShuffle(opcode)) {
        top = StackEffect.shuffle(opcode, slots, top);
        return;
      }
      StackEffect effect = StackEffect.of(body, pc);
      top -= effect.taken();
      if (Instruction.isStore(opcode))
        set(
            Instruction.index(body.instruction(pc)),
            StackEffect.kindInFamily(opcode, Opcodes.ISTORE));
      if (effect.result() != Kind.VOID) set(top, effect.result());
      top += effect.result().slots();
    }
  }

  FrameStates(MethodBody body) {
    this.body = body;
    this.blockStarts = body.blockStarts();
    this.entries = new byte[body.length()][];
    State state = new State();
    Arrays.fill(state.slots, UNUSABLE);
    for (int i = 0, slot = 0;
        i < body.signature().count();
        slot += body.signature().argument(i++).slots()) {
      state.set(slot, body.signature().argument(i).onStack());
    }
    BitSet pending = new BitSet();
    merge(0, state.slots, body.maxLocals(), pending);
    for (int start = 0; start >= 0; start = pending.nextSetBit(0)) {
      pending.clear(start);
      flow(start, state, pending);
    }
  }

  private void flow(int start, State state, BitSet pending) {
    state.load(Objects.requireNonNull(entries[start]));
    int pc = start;
    do {
      if (pc == start || Instruction.isStore(body.opcode(pc - 1)))
        flowToHandlers(pc, state, pending);
      state.step(pc++);
    } while (pc < body.length() && !blockStarts.get(pc));
    body.forEachSuccessor(pc - 1, next -> merge(next, state.slots, state.top, pending));
  }

  private void flowToHandlers(int pc, State state, BitSet pending) {
    int bottom = body.maxLocals();
    byte operand = state.slots[bottom];
    state.set(bottom, Kind.REFERENCE);
    for (Handler handler : body.handlers())
      if (handler.covers(pc)) merge(handler.target(), state.slots, bottom + 1, pending);
    state.slots[bottom] = operand;
  }

  /** Whether any path leads to the instruction. */
  public boolean isReachable(int pc) {
    return entries[blockStarts.previousSetBit(pc)] != null;
  }

  private void merge(int target, byte[] slots, int top, BitSet pending) {
    byte[] entry = entries[target];
    if (entry == null) {
      entries[target] = Arrays.copyOf(slots, top);
      pending.set(target);
      return;
    }
    for (int slot = 0; slot < top; slot++) {
      if (entry[slot] != slots[slot] && entry[slot] != UNUSABLE) {
        entry[slot] = UNUSABLE;
        pending.set(target);
      }
    }
  }

  /**
   * The locals, then the operands. {@code VOID} is an unusable slot or the second of a wide value.
   */
  public Kind[] kindsBefore(int pc) {
    State state = new State();
    int start = blockStarts.previousSetBit(pc);
    state.load(Objects.requireNonNull(entries[start]));
    for (int at = start; at < pc; at++) state.step(at);
    Kind[] kinds = new Kind[state.top];
    for (int slot = 0; slot < kinds.length; slot++) kinds[slot] = KINDS[state.slots[slot]];
    return kinds;
  }

  /** The slots that hold references while the instruction is under way. Do not modify. */
  public int[] referenceSlots(int pc, Progress progress) {
    return referenceSlots.computeIfAbsent(
        pc * 4 + progress.ordinal(),
        _ -> {
          Kind[] kinds = kindsBefore(pc);
          int top =
              switch (progress) {
                case STARTING -> kinds.length;
                case CALLING -> kinds.length - body.callSignature(pc).slots();
                case UNWINDING -> body.maxLocals();
                case HANDED_OVER -> 0;
              };
          int[] slots = new int[top];
          int count = 0;
          BitSet live = body.dropsDeadLocals ? body.controlFlow().liveBefore(pc) : null;
          for (int slot = 0; slot < top; slot++) {
            boolean isDead = live != null && slot < body.maxLocals() && !live.get(slot);
            if (kinds[slot] == Kind.REFERENCE && !isDead) slots[count++] = slot;
          }
          return Arrays.copyOf(slots, count);
        });
  }
}
