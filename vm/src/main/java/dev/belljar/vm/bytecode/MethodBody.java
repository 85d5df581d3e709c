package dev.belljar.vm.bytecode;

import dev.belljar.vm.classfile.ConstantPool;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * A method's code as {@link Instruction}s. A {@code pc} is an index into them, whereas a {@code
 * bci} is an offset into the class file's bytes.
 *
 * <p>Subroutines have been inlined, and a synchronized method locks and unlocks with ordinary
 * instructions, so nothing downstream knows of either.
 */
public final class MethodBody {
  private final ConstantPool pool;
  private final Signature signature;
  private final int maxLocals;
  private final int maxStack;
  private final int[] instructions;
  private final char[] bcis;
  private final List<Handler> handlers;
  private final Switch[] switches;
  private final int[] dynamicCalls;
  private volatile @Nullable FrameStates states;
  private volatile @Nullable ControlFlow controlFlow;
  private volatile boolean keepsAllLocals;

  /** Whether a local that is not read again is no root, as in compiled code. */
  boolean dropsDeadLocals;

  MethodBody(
      ConstantPool pool,
      Signature signature,
      int maxLocals,
      int maxStack,
      int[] instructions,
      char[] bcis,
      List<Handler> handlers,
      Switch[] switches,
      int[] dynamicCalls) {
    this.pool = pool;
    this.signature = signature;
    this.maxLocals = maxLocals;
    this.maxStack = maxStack;
    this.instructions = instructions;
    this.bcis = bcis;
    this.handlers = handlers;
    this.switches = switches;
    this.dynamicCalls = dynamicCalls;
  }

  /** The same method with other code. */
  MethodBody with(int[] instructions, char[] bcis, List<Handler> handlers, Switch[] switches) {
    return new MethodBody(
        pool, signature, maxLocals, maxStack, instructions, bcis, handlers, switches, dynamicCalls);
  }

  MethodBody withLocals(int count) {
    return new MethodBody(
        pool, signature, count, maxStack, instructions, bcis, handlers, switches, dynamicCalls);
  }

  /** The same method with one instruction in place of each. The caller answers for their types. */
  public MethodBody edited(IntUnaryOperator instructionAt, UnaryOperator<Switch> editSwitch) {
    int[] changed = new int[instructions.length];
    Arrays.setAll(changed, instructionAt);
    Switch[] cases = new Switch[switches.length];
    Arrays.setAll(cases, i -> editSwitch.apply(switches[i]));
    return with(changed, bcis, handlers, cases);
  }

  public ConstantPool pool() {
    return pool;
  }

  public Signature signature() {
    return signature;
  }

  public int maxLocals() {
    return maxLocals;
  }

  public int maxStack() {
    return maxStack;
  }

  public int length() {
    return instructions.length;
  }

  public int instruction(int pc) {
    return instructions[pc];
  }

  public int opcode(int pc) {
    return Instruction.opcode(instructions[pc]);
  }

  public int bci(int pc) {
    return bcis[pc];
  }

  public List<Handler> handlers() {
    return handlers;
  }

  public Switch switchAt(int pc) {
    return switches[Instruction.operand(instructions[pc])];
  }

  /** The constant pool entry that the instruction names. */
  public int poolIndex(int pc) {
    int index = Instruction.index(instructions[pc]);
    return opcode(pc) == Opcodes.INVOKEDYNAMIC ? dynamicCalls[index] : index;
  }

  /** The signature of an invoke instruction, as its descriptor gives it. */
  public Signature callSignature(int pc) {
    boolean hasReceiver = opcode(pc) != Opcodes.INVOKESTATIC && opcode(pc) != Opcodes.INVOKEDYNAMIC;
    return new Signature(pool.memberDescriptor(poolIndex(pc)), hasReceiver);
  }

  /** Passes on each instruction that can follow this one, exception handlers aside. */
  public void forEachSuccessor(int pc, IntConsumer action) {
    int opcode = opcode(pc);
    if (Instruction.fallsThrough(opcode)) action.accept(pc + 1);
    if (Instruction.isBranch(opcode)) action.accept(Instruction.operand(instructions[pc]));
    if (Instruction.isSwitch(opcode)) {
      for (int target : switchAt(pc).targets()) action.accept(target);
      action.accept(switchAt(pc).defaultTarget());
    }
  }

  /** The first instructions of the basic blocks. All of a block has the same handlers. */
  public BitSet blockStarts() {
    BitSet starts = new BitSet();
    starts.set(0);
    for (int pc = 0; pc < instructions.length; pc++) {
      if (Instruction.isBranch(opcode(pc)) || !Instruction.fallsThrough(opcode(pc))) {
        forEachSuccessor(pc, starts::set);
        starts.set(pc + 1);
      }
    }
    for (Handler handler : handlers) {
      starts.set(handler.start());
      starts.set(handler.end());
      starts.set(handler.target());
    }
    starts.clear(instructions.length);
    return starts;
  }

  /** From now on each local that holds a value counts as live, since a debugger may ask for it. */
  public synchronized void keepAllLocals() {
    if (!keepsAllLocals) controlFlow = null;
    keepsAllLocals = true;
  }

  boolean keepsAllLocals() {
    return keepsAllLocals;
  }

  public ControlFlow controlFlow() {
    ControlFlow known = controlFlow;
    if (known == null) controlFlow = known = new ControlFlow(this);
    return known;
  }

  public FrameStates states() {
    FrameStates known = states;
    if (known == null) states = known = new FrameStates(this);
    return known;
  }
}
