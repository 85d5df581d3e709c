package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import java.util.Objects;

/** The end of the block in front of a loop, where work for the whole loop goes. */
final class Preheader {
  private final Graph graph;
  private final Loop loop;
  private final Block block;

  Preheader(Graph graph, Loop loop) {
    this.graph = graph;
    this.loop = loop;
    this.block = loop.header().predecessors.getFirst();
  }

  Block block() {
    return block;
  }

  Node add(Node node) {
    block.nodes.add(block.nodes.size() - 1, node);
    return node;
  }

  boolean takesGuards() {
    return loop.header().checkpoint != null;
  }

  /** Leaves the loop to the interpreter unless the condition holds. */
  void guard(Node left, Condition condition, Node right) {
    add(graph.guard(left, condition, right, Objects.requireNonNull(loop.header().checkpoint)));
  }

  Node constant(long value) {
    return graph.constant(Kind.LONG, value);
  }

  Node compute(int opcode, Node... operands) {
    Node node = graph.compute(opcode, operands);
    return node.isConstant() || node == operands[0] ? node : add(node);
  }
}
