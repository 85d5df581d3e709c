package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import java.util.Objects;

/** A loop's preheader: the block in front of the loop, at whose end hoisted work goes. */
final class Preheader {
  private final Graph graph;
  private final Loop loop;
  private final BasicBlock block;

  Preheader(Graph graph, Loop loop) {
    this.graph = graph;
    this.loop = loop;
    this.block = loop.header().predecessors.getFirst();
  }

  BasicBlock block() {
    return block;
  }

  Node add(Node node) {
    block.nodes.add(block.nodes.size() - 1, node);
    return node;
  }

  boolean takesGuards() {
    return loop.header().entryState != null;
  }

  /** Deoptimises in front of the loop unless the condition holds. */
  void guard(Node left, Condition condition, Node right) {
    add(graph.guard(left, condition, right, Objects.requireNonNull(loop.header().entryState)));
  }

  Node constant(long value) {
    return graph.constant(Kind.LONG, value);
  }

  Node compute(int opcode, Node... operands) {
    Node node = graph.compute(opcode, operands);
    return node.isConstant() || node == operands[0] ? node : add(node);
  }
}
