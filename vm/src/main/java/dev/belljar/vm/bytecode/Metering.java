package dev.belljar.vm.bytecode;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Adds the instructions that count fuel and stack depth to a method. The interpreter and the
 * compiler both run the result, so they count alike and stop at the same places.
 *
 * <p>Each basic block pays for all its class file instructions as it starts. A <em>checkpoint</em>
 * is a block that first tests whether fuel is left, and only there can a thread be stopped or lose
 * its turn. Every loop and every recursion passes one.
 */
public final class Metering {
  // These take opcodes that decoding has freed.

  /** Spends the operand. */
  public static final int SPEND = 59;

  /** Refuels if need be, and then spends the operand. */
  public static final int CHECKPOINT = 60;

  /** A checkpoint that also takes the stack room of the method's frame. */
  public static final int DESCEND = 61;

  /** Gives that room back. */
  public static final int ASCEND = 62;

  /** Spends the price of an array whose length is the top operand. */
  public static final int SPEND_ON_ARRAY = 63;

  // A handler restores the stack room, since the frames that an exception unwinds do not ascend.
  public static final int PUSH_ROOM = 64;
  public static final int POP_ROOM = 65;

  /** Returns what the method's partial intrinsic gives, unless that declines. */
  public static final int SHORTCUT = 66;

  private static final int FRAME_OVERHEAD = 24;

  private final MethodBody body;
  private final BitSet handlerStarts = new BitSet();
  private final BitSet checkpoints = new BitSet();
  private final BitSet starts;

  /** The tests of loops, for which the blocks that lead there pay. */
  private final BitSet prepaid = new BitSet();

  /** A method that calls nothing adds nothing to a recursion, and so needs no test on entry. */
  private boolean descends;

  private final int[] newPcs;
  private int[] instructions;
  private char[] bcis;
  private int length;

  private Metering(MethodBody body) {
    this.body = body;
    starts = body.blockStarts();
    newPcs = new int[body.length() + 1];
    instructions = new int[2 * body.length()];
    bcis = new char[instructions.length];
  }

  public static boolean handles(int opcode) {
    return opcode >= SPEND && opcode <= SHORTCUT;
  }

  /** What a method's frame takes of a thread's stack room, however it is run. */
  public static int frameWeight(MethodBody body) {
    return FRAME_OVERHEAD + Integer.BYTES * (body.maxLocals() + body.maxStack());
  }

  /**
   * @param exposesRaces whether a thread may also lose its turn in the middle of {@code count++}
   * @param hasShortcut whether compiled code would try a partial intrinsic first
   */
  public static MethodBody addTo(MethodBody body, boolean exposesRaces, boolean hasShortcut) {
    Metering metering = new Metering(body);
    if (hasShortcut) metering.add(0, SHORTCUT, 0);
    metering.findCheckpoints();
    if (exposesRaces) metering.splitUpdates();
    metering.prepayLoopTests();
    metering.insert();
    MethodBody metered = metering.relocate();
    // A guest could otherwise tell the tiers apart by what a weak reference still holds.
    metered.dropsDeadLocals = true;
    return metered;
  }

  private void findCheckpoints() {
    for (Handler handler : body.handlers()) handlerStarts.set(handler.target());
    checkpoints.or(handlerStarts);
    for (int pc = 0; pc < body.length(); pc++) {
      int from = pc;
      descends |= Instruction.isInvoke(body.opcode(pc));
      body.forEachSuccessor(
          pc,
          next -> {
            if (next <= from) checkpoints.set(next);
          });
    }
  }

  /** Makes a checkpoint of each store to a place that its block has read. */
  private void splitUpdates() {
    Set<Integer> fieldsRead = new HashSet<>();
    boolean keptElement = false;
    for (int pc = 0; pc < body.length(); pc++) {
      if (starts.get(pc)) {
        fieldsRead.clear();
        keptElement = false;
      }
      int opcode = body.opcode(pc);
      if (opcode == GETFIELD || opcode == GETSTATIC) fieldsRead.add(body.poolIndex(pc));
      keptElement |= opcode == DUP2;
      if (opcode == PUTFIELD || opcode == PUTSTATIC
          ? fieldsRead.contains(body.poolIndex(pc))
          : keptElement && opcode >= IASTORE && opcode <= SASTORE) checkpoints.set(pc);
    }
    starts.or(checkpoints);
  }

  /**
   * Moves the checkpoint of a {@code for} loop from its test to its last block. A simple loop then
   * counts once in each iteration, and its test stays free of side effects for the compiler.
   */
  private void prepayLoopTests() {
    BitSet excluded = (BitSet) handlerStarts.clone();
    excluded.set(0);
    for (int pc = 0; pc < body.length(); pc++)
      if (onlySuccessor(pc) < 0) body.forEachSuccessor(pc, excluded::set);
    BitSet headers = new BitSet();
    for (int pc = 0; pc < body.length(); pc++)
      if (body.opcode(pc) == GOTO && onlySuccessor(pc) <= pc) headers.set(onlySuccessor(pc));
    headers.andNot(excluded);
    headers.stream().filter(pc -> onlySuccessor(endOfBlock(pc) - 1) < 0).forEach(prepaid::set);
    for (int pc = 0; pc < body.length(); pc++) {
      int next = onlySuccessor(pc);
      if (next >= 0 && next <= pc && prepaid.get(next)) checkpoints.set(starts.previousSetBit(pc));
    }
  }

  /** The instruction that always follows this one, or -1. */
  private int onlySuccessor(int pc) {
    int opcode = body.opcode(pc);
    if (opcode == GOTO) return Instruction.operand(body.instruction(pc));
    return Instruction.fallsThrough(opcode) && !Instruction.isBranch(opcode) ? pc + 1 : -1;
  }

  private int endOfBlock(int start) {
    int next = starts.nextSetBit(start + 1);
    return next < 0 ? body.length() : next;
  }

  private boolean restoresRoom() {
    return descends && !handlerStarts.isEmpty();
  }

  private void insert() {
    boolean paysOnEntry = descends && !checkpoints.get(0);
    if (descends) add(0, DESCEND, paysOnEntry ? priceOfBlock(0) : 0);
    if (restoresRoom()) {
      add(0, PUSH_ROOM, 0);
      add(0, ISTORE, body.maxLocals());
    }
    for (int pc = 0; pc < body.length(); pc++) {
      newPcs[pc] = length;
      if (restoresRoom() && handlerStarts.get(pc)) {
        add(pc, ILOAD, body.maxLocals());
        add(pc, POP_ROOM, 0);
      }
      if (starts.get(pc) && !prepaid.get(pc) && !(pc == 0 && paysOnEntry))
        add(pc, checkpoints.get(pc) ? CHECKPOINT : SPEND, priceOfBlock(pc));
      int opcode = body.opcode(pc);
      if (opcode == NEWARRAY || opcode == ANEWARRAY) add(pc, SPEND_ON_ARRAY, 0);
      if (descends && Instruction.isReturn(opcode)) add(pc, ASCEND, 0);
      add(pc, opcode, Instruction.operand(body.instruction(pc)));
    }
    newPcs[body.length()] = length;
  }

  /** Instructions that were decoded from one of the class file have the same bci. */
  private int priceOfBlock(int start) {
    int price = 1;
    int end = endOfBlock(start);
    for (int pc = start + 1; pc < end; pc++) if (body.bci(pc) != body.bci(pc - 1)) price++;
    int next = onlySuccessor(end - 1);
    return next >= 0 && prepaid.get(next) ? price + priceOfBlock(next) : price;
  }

  private void add(int oldPc, int opcode, int operand) {
    if (length == instructions.length) {
      instructions = Arrays.copyOf(instructions, 2 * length);
      bcis = Arrays.copyOf(bcis, 2 * length);
    }
    bcis[length] = (char) body.bci(oldPc);
    instructions[length++] = Instruction.of(opcode, operand);
  }

  private MethodBody relocate() {
    List<Switch> switches = new ArrayList<>();
    for (int pc = 0; pc < body.length(); pc++) {
      int opcode = body.opcode(pc);
      int at = newPcs[pc + 1] - 1;
      if (Instruction.isBranch(opcode)) {
        instructions[at] = Instruction.of(opcode, newPcs[Instruction.operand(instructions[at])]);
      } else if (Instruction.isSwitch(opcode)) {
        Switch cases = body.switchAt(pc);
        int[] targets = Arrays.stream(cases.targets()).map(target -> newPcs[target]).toArray();
        instructions[at] = Instruction.of(opcode, switches.size());
        switches.add(new Switch(cases.keys(), targets, newPcs[cases.defaultTarget()]));
      }
    }
    List<Handler> handlers = new ArrayList<>();
    for (Handler each : body.handlers())
      handlers.add(
          new Handler(
              newPcs[each.start()],
              newPcs[each.end()],
              newPcs[each.target()],
              each.catchTypeIndex()));
    return body.with(
            Arrays.copyOf(instructions, length),
            Arrays.copyOf(bcis, length),
            List.copyOf(handlers),
            switches.toArray(new Switch[0]))
        .withLocals(body.maxLocals() + (restoresRoom() ? 1 : 0));
  }
}
