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

/** One compilation: a method, or one of its loops onwards, with all that is inlined into it. */
public final class Graph {
  public static final int WHOLE_METHOD = -1;

  public final InterpretedCode root;

  /** The loop header at which an interpreted activation enters, or {@link #WHOLE_METHOD}. */
  public final int entryPc;

  public final BiConsumer<GuestThread, Exit> onExit;
  public final Block entry = new Block();

  /**
   * The methods that the code takes to have no overriders, for receivers that exist when it is
   * entered.
   */
  public final Set<VmMethod> assumedFinal = new HashSet<>();

  private final List<Node> nodes = new ArrayList<>();
  private List<Block> blocks = List.of();

  /**
   * Whether a report samples the code. A loop that never polled would count for what follows it.
   */
  public boolean isSampled;

  public Graph(InterpretedCode root, int entryPc, BiConsumer<GuestThread, Exit> onExit) {
    this.onExit = onExit;
    this.root = root;
    this.entryPc = entryPc;
  }

  /** A node that is in no block yet. */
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

  public Node recipe(Source source) {
    Node node = create(Op.RECIPE, Kind.REFERENCE);
    node.subject = source;
    return node;
  }

  /** Arithmetic. Where the result is plain already, this is a constant or the first operand. */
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
    Node node = create(Op.COMPUTE, Arithmetic.result(opcode), operands);
    node.number = opcode;
    return node;
  }

  /** A guard that leaves as the given exit or checkpoint does. */
  public Node guard(Node left, Condition condition, Node right, Node exit) {
    Node[] inputs = new Node[2 + exit.inputs.length];
    inputs[0] = left;
    inputs[1] = right;
    System.arraycopy(exit.inputs, 0, inputs, 2, exit.inputs.length);
    Node guard = create(Op.GUARD, Kind.VOID, inputs);
    guard.condition = condition;
    guard.subject = exit.subject;
    return guard;
  }

  public Node node(int id) {
    return nodes.get(id);
  }

  /** The nodes in blocks, jumps aside. */
  public int size() {
    int size = 0;
    for (Block block : blocks) size += block.nodes.size() - (block.last().op == Op.GOTO ? 1 : 0);
    return size;
  }

  /** More than any node's id. */
  public int idLimit() {
    return nodes.size();
  }

  /** In reverse postorder, as of the last {@link #orderBlocks}. */
  public List<Block> blocks() {
    return blocks;
  }

  /** Orders the reachable blocks, so that each follows its predecessors except along back edges. */
  public void orderBlocks() {
    for (Block block : blocks) block.index = -1;
    List<Block> order = new ArrayList<>();
    Deque<Block> path = new ArrayDeque<>(List.of(entry));
    Deque<Iterator<Block>> remaining = new ArrayDeque<>(List.of(entry.exits().iterator()));
    entry.index = 0;
    while (!path.isEmpty()) {
      if (!remaining.getFirst().hasNext()) {
        remaining.pop();
        order.add(path.pop());
        continue;
      }
      Block next = remaining.getFirst().next();
      if (next.index >= 0) continue;
      next.index = 0;
      path.push(next);
      remaining.push(next.exits().iterator());
    }
    Collections.reverse(order);
    for (int i = 0; i < order.size(); i++) order.get(i).index = i;
    blocks = order;
    for (Block block : order) dropUnreachablePredecessors(block);
  }

  private static void dropUnreachablePredecessors(Block block) {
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
    for (Block block : blocks) {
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
    for (Block block : blocks) {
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
