package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint.Reason;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.DebugCalls;
import dev.belljar.vm.runtime.UpperLayers;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Makes the code of a debugged isolate deoptimise wherever the debugger needs the interpreter: at
 * its stops, and whenever it has changed the thread's epoch. The epoch is tested on entry, at each
 * loop header, behind each call and in each landing pad.
 */
final class DebugGuards {
  private static final HostMethod EPOCH = HostMethod.of(DebugCalls.class, "epoch");
  private static final HostMethod WANTS_THROW = HostMethod.of(DebugCalls.class, "wantsThrow");
  private static final HostMethod HAS_SEEN = HostMethod.of(DebugCalls.class, "hasSeen");

  private final UpperLayers.Debugger debugger;
  private final GraphBuilder builder;
  private final Node zero;
  private final Node firstEpoch;
  private final boolean watchesExceptions;

  /** Each activation's frame as it was before its current instruction. */
  private final Map<Activation, @Nullable Node[]> beforeInstruction = new HashMap<>();

  /** Comes first in the graph. */
  DebugGuards(GraphBuilder builder, UpperLayers.Debugger debugger) {
    this.debugger = debugger;
    this.builder = builder;
    builder.graph.isDebugged = true;
    watchesExceptions = debugger.watchesExceptions();
    zero = builder.intConstant(0);
    firstEpoch = builder.compute(Opcodes.IAND, epoch(), builder.intConstant(Integer.MAX_VALUE));
    discount(0);
  }

  /** The nodes since the graph had this size must not weigh against inlining. */
  private void discount(int size) {
    builder.graph.countingNodes += Math.max(0, builder.size() - size);
  }

  private Node epoch() {
    return builder.add(Op.HOST_FUNCTION, Kind.INT, EPOCH);
  }

  boolean stopsIn(VmMethod method) {
    return !debugger.stopsIn(method).isEmpty();
  }

  boolean stopsAt(Activation frame, int pc) {
    return debugger.stopsIn(frame.method()).get(pc);
  }

  /** Returns false if the path ends before the current instruction. */
  boolean reaches(Activation frame) {
    beforeInstruction.put(frame, frame.save());
    if (stopsAt(frame, frame.pc)) {
      repeatInstruction(Reason.DEBUGGER);
    } else if (watchesExceptions && frame.body.opcode(frame.pc) == Opcodes.ATHROW) {
      Node isWanted = builder.add(Op.VM_CALL, Kind.INT, WANTS_THROW, frame.peek());
      check(isWanted, Condition.EQUAL, zero);
    }
    return builder.isReachable();
  }

  /** Leaves the current instruction to the interpreter unless the condition holds. */
  void check(Node left, Condition condition, Node right) {
    int withCheck = builder.size() + 1;
    builder.guard(left, condition, right, () -> repeatInstruction(Reason.DEBUGGER));
    discount(withCheck);
  }

  private void repeatInstruction(Reason reason) {
    Activation frame = Objects.requireNonNull(builder.activation);
    deoptimize(frame, Objects.requireNonNull(beforeInstruction.get(frame)), frame.pc, reason);
  }

  private static void deoptimize(Activation frame, @Nullable Node[] slots, int pc, Reason reason) {
    @Nullable Node[] current = frame.save();
    int from = frame.pc;
    frame.restore(slots);
    frame.pc = pc;
    frame.deoptimize(frame.body.controlFlow().liveBefore(from), reason);
    frame.pc = from;
    frame.restore(current);
  }

  /** Tests the epoch between two instructions. */
  void testEpoch(Activation frame) {
    testEpoch(() -> deoptimize(frame, frame.save(), frame.pc, Reason.DEBUGGER));
  }

  private void testEpoch(Runnable deopt) {
    int size = builder.size();
    builder.guard(epoch(), Condition.EQUAL, firstEpoch, deopt);
    discount(size);
  }

  /** The exception is the frame's only operand. */
  void inLandingPad(Activation frame, BitSet live) {
    Runnable deopt = () -> frame.deoptimize(live, Reason.UNWINDING);
    testEpoch(deopt);
    if (watchesExceptions)
      builder.guard(
          builder.add(Op.HOST_FUNCTION, Kind.INT, HAS_SEEN, frame.peek()),
          Condition.NOT_EQUAL,
          zero,
          deopt);
  }

  /**
   * A thread may be suspended in a slow path that runs guest code or waits, and such a path records
   * no frame. Returns what stands for such a node instead, and null for any other.
   */
  @Nullable Node replace(Node node) {
    if (node.op == Op.NEW_ARRAY) check(node.inputs[0], Condition.GREATER_OR_EQUAL, zero);
    if (node.op != Op.OR_ELSE) return null;
    Node value = node.inputs[0];
    if (HostMethods.MONITOR_ENTER.equals(node.subject)) {
      Merge entered = new Merge(builder);
      GraphBuilder.Cursor contended = builder.branch(value, Condition.NOT_EQUAL, zero);
      entered.arrive();
      builder.resume(contended);
      builder.markCold();
      builder.add(Op.VM_CALL, Kind.INT, node.subject, node.inputs[1]);
      entered.arrive();
      entered.open();
      return value;
    }
    if (!HostMethods.INITIALIZE.equals(node.subject)
        && !HostMethods.OBJECT_CONSTANT.equals(node.subject)
        && !HostMethods.LINK_SITE.equals(node.subject)) return null;
    builder.guard(
        value,
        Condition.NOT_EQUAL,
        builder.nullConstant(),
        () -> repeatInstruction(Reason.SPECULATION));
    return value;
  }

  /** A call ends its instruction, so the interpreter would go on with the next. */
  void after(Node call) {
    if (call.op.effect() != Op.Effect.CALLS || WANTS_THROW.equals(call.subject)) return;
    if (HostMethods.CONSTANT.equals(call.subject)) {
      testEpoch(() -> repeatInstruction(Reason.DEBUGGER));
      return;
    }
    Activation frame = Objects.requireNonNull(builder.activation);
    @Nullable Node[] current = frame.save();
    if (!HostMethods.MONITOR_ENTER.equals(call.subject)) frame.push(call);
    @Nullable Node[] finished = frame.save();
    frame.restore(current);
    testEpoch(() -> deoptimize(frame, finished, frame.pc + 1, Reason.DEBUGGER));
  }
}
