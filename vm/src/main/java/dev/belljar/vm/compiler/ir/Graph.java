package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Arithmetic;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.objectweb.asm.Opcodes;

/**
 * The SSA graph of one compilation: a method, or for OSR the rest of one, with all that is inlined.
 */
public final class Graph {
  public static final int NOT_OSR = -1;

  public final InterpretedCode root;

  /**
   * For on-stack replacement (OSR), the loop header where the code starts; else {@link #NOT_OSR}.
   */
  public final int osrPc;

  public final Target target;
  public final BiConsumer<GuestThread, DeoptPoint> onDeopt;
  public final BasicBlock entry = new BasicBlock();

  /** The methods that the code assumes, by class hierarchy analysis, to have no overriders. */
  public final Set<VmMethod> assumedFinal = new HashSet<>();

  /** The root, and each method that is inlined into it. */
  public final Set<InterpretedCode> methods = new HashSet<>();

  private final List<Node> nodes = new ArrayList<>();
  private List<BasicBlock> blocks = List.of();

  /**
   * Whether a report samples the code. Each loop must then poll, or its time would count for the
   * code after it.
   */
  public boolean isSampled;

  /** Whether the code has the guards of a debugged isolate. */
  public boolean isDebugged;

  /**
   * How many of the parsed nodes only count fuel or serve a debugger. They must not weigh against
   * inlining.
   */
  public int countingNodes;

  public Graph(
      InterpretedCode root, int osrPc, Target target, BiConsumer<GuestThread, DeoptPoint> onDeopt) {
    this.target = target;
    this.onDeopt = onDeopt;
    this.root = root;
    this.osrPc = osrPc;
  }

  /** Makes a node, which is in no block yet. */
  public Node create(Op op, Kind kind, Node... inputs) {
    Node node = new Node(nodes.size(), op, kind, inputs);
    nodes.add(node);
    return node;
  }

  public Node constant(Kind kind, long bits) {
    Node node = create(Op.CONSTANT, kind.onStack());
    node.number = bits;
    return node;
  }

  public Node deoptValue(DeoptValue source) {
    Node node = create(Op.DEOPT_VALUE, Kind.REFERENCE);
    node.subject = source;
    return node;
  }

  /**
   * Makes an arithmetic node. If the operation folds, returns a constant or an existing node
   * instead.
   */
  public Node compute(int opcode, Node... operands) {
    Node last = operands[operands.length - 1];
    if (operands[0].isConstant()
        && last.isConstant()
        && !(Arithmetic.divides(opcode) && last.number == 0))
      return constant(
          Arithmetic.result(opcode), Arithmetic.apply(opcode, operands[0].number, last.number));
    boolean keepsLeft =
        (opcode >= Opcodes.IADD && opcode <= Opcodes.LADD)
            || (opcode >= Opcodes.ISUB && opcode <= Opcodes.LSUB)
            || (opcode >= Opcodes.ISHL && opcode <= Opcodes.LUSHR);
    if (keepsLeft && last.isZero()) return operands[0];
    boolean scales =
        opcode == Opcodes.IMUL
            || opcode == Opcodes.LMUL
            || opcode == Opcodes.IDIV
            || opcode == Opcodes.LDIV;
    if (scales && last.isConstant() && last.number == 1) return operands[0];
    Node node = create(Op.COMPUTE, Arithmetic.result(opcode), operands);
    node.number = opcode;
    return node;
  }

  /** Makes the load or the store of a field. */
  public Node access(Op op, long offset, Kind stored, Node... inputs) {
    Node node = create(op, op == Op.LOAD ? stored.onStack() : Kind.VOID, inputs);
    node.number = offset;
    node.stored = stored;
    return node;
  }

  /** Makes a call of a host method that has no side effects. */
  public Node function(HostMethod method, Node... arguments) {
    Node node = create(Op.HOST_FUNCTION, method.result(), arguments);
    node.subject = method;
    return node;
  }

  /**
   * Makes a guard that deoptimises to the state of a {@code DEOPTIMIZE} or {@code LOOP_STATE} node.
   */
  public Node guard(Node left, Condition condition, Node right, Node deopt) {
    Node[] inputs = new Node[2 + deopt.inputs.length];
    inputs[0] = left;
    inputs[1] = right;
    System.arraycopy(deopt.inputs, 0, inputs, 2, deopt.inputs.length);
    Node guard = create(Op.GUARD, Kind.VOID, inputs);
    guard.condition = condition;
    guard.subject = deopt.subject;
    return guard;
  }

  public Node node(int id) {
    return nodes.get(id);
  }

  /** The number of nodes in blocks, jumps aside. */
  public int size() {
    int size = 0;
    for (BasicBlock block : blocks)
      size += block.nodes.size() - (block.last().op == Op.GOTO ? 1 : 0);
    return size;
  }

  /** A number above every node's id. */
  public int idLimit() {
    return nodes.size();
  }

  /** The blocks in reverse postorder, as of the last {@link #orderBlocks}. */
  public List<BasicBlock> blocks() {
    return blocks;
  }

  /** Orders the reachable blocks, so that each follows its predecessors except along back edges. */
  public void orderBlocks() {
    for (BasicBlock block : blocks) block.index = -1;
    List<BasicBlock> order = new ArrayList<>();
    Deque<BasicBlock> path = new ArrayDeque<>(List.of(entry));
    Deque<Iterator<BasicBlock>> remaining =
        new ArrayDeque<>(List.of(entry.allSuccessors().iterator()));
    entry.index = 0;
    while (!path.isEmpty()) {
      if (!remaining.getFirst().hasNext()) {
        remaining.pop();
        order.add(path.pop());
        continue;
      }
      BasicBlock next = remaining.getFirst().next();
      if (next.index >= 0) continue;
      next.index = 0;
      path.push(next);
      remaining.push(next.allSuccessors().iterator());
    }
    Collections.reverse(order);
    for (int i = 0; i < order.size(); i++) order.get(i).index = i;
    blocks = order;
    for (BasicBlock block : order) dropUnreachablePredecessors(block);
  }

  private static void dropUnreachablePredecessors(BasicBlock block) {
    for (int i = block.predecessors.size() - 1; i >= 0; i--) {
      if (block.predecessors.get(i).index >= 0) continue;
      block.predecessors.remove(i);
      for (Node phi : block.phis) {
        List<Node> inputs = new ArrayList<>(Arrays.asList(phi.inputs));
        inputs.remove(i);
        phi.inputs = inputs.toArray(new Node[0]);
      }
    }
  }

  /** Redirects every use of a replaced node, and takes that node out of its block. */
  public void applyReplacements() {
    for (BasicBlock block : blocks) {
      applyReplacements(block.phis);
      applyReplacements(block.nodes);
    }
  }

  private static void applyReplacements(List<Node> nodes) {
    for (Node node : nodes) node.current().wasCast |= node.wasCast;
    nodes.removeIf(node -> node.replacement != null);
    for (Node node : nodes)
      for (int i = 0; i < node.inputs.length; i++) node.inputs[i] = node.inputs[i].current();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (BasicBlock block : blocks) {
      text.append(block)
          .append(block.cold ? " cold" : "")
          .append(" -> ")
          .append(block.successors)
          .append('\n');
      for (Node node : block.phis) text.append("  ").append(node).append('\n');
      for (Node node : block.nodes) text.append("  ").append(node).append('\n');
    }
    return text.toString();
  }
}
