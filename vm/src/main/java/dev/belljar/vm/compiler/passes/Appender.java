package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;

/** Adds nodes, one after another, at one place in a finished block. */
class Appender {
  final Graph graph;
  final BasicBlock block;

  private int index;

  /** Adds just before the node that ends the block. */
  Appender(Graph graph, BasicBlock block) {
    this(graph, block, block.nodes.size() - 1);
  }

  Appender(Graph graph, BasicBlock block, int index) {
    this.graph = graph;
    this.block = block;
    this.index = index;
  }

  final Node add(Node node) {
    block.nodes.add(index++, node);
    return node;
  }

  final Node constant(long value) {
    return graph.constant(Kind.LONG, value);
  }

  final Node compute(int opcode, Node... operands) {
    Node node = graph.compute(opcode, operands);
    return node.isConstant() || node == operands[0] ? node : add(node);
  }

  final Node call(HostMethod method, Node... arguments) {
    Node node = add(graph.function(method, arguments));
    if (node.kind == Kind.VOID) node.op = Op.HOST_CALL;
    return node;
  }
}
