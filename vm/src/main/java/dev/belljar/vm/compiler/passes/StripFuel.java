package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.Objects;
import org.objectweb.asm.Opcodes;

/** Tests the fuel once for each strip of a metered loop, in place of the loop's checkpoints. */
final class StripFuel {
  private StripFuel() {}

  /** Whether the loop has a highest price for an iteration, and a state to leave in between two. */
  static boolean suits(CountedLoop loop) {
    BasicBlock header = loop.loop().header();
    Node state = header.iterationState;
    if (state == null) return false;
    for (Node value : state.inputs)
      if (!loop.isInvariant(value) && !header.phis.contains(value)) return false;
    for (BasicBlock block : loop.members())
      for (Node node : block.nodes)
        if (node.touchesCount || (node.op == Op.BRANCH && node.inputs[0].op == Op.CHECKPOINT))
          return false;
    return true;
  }

  /**
   * @param beforeStrip where the inputs of the header's phis are their values
   * @param length the iterations of the strip
   */
  static void hoistTest(CountedLoop loop, Appender beforeStrip, Node length) {
    Graph graph = beforeStrip.graph;
    BasicBlock header = loop.loop().header();
    Node state = Objects.requireNonNull(header.iterationState);
    header.nodes.remove(state);
    for (BasicBlock block : loop.members())
      block.nodes.removeIf(node -> node.op == Op.CHECKPOINT || node.isCheckpointGuard());
    Node price = beforeStrip.constant(FuelLowering.priceOf(loop.members()));
    Node reserve = beforeStrip.compute(Opcodes.LMUL, length, price);
    Node test = beforeStrip.add(graph.create(Op.CHECKPOINT, Kind.INT, reserve));
    Node guard = graph.guard(test, Condition.NOT_EQUAL, graph.constant(Kind.INT, 0), state);
    for (int i = 0; i < guard.inputs.length; i++)
      if (header.phis.contains(guard.inputs[i])) guard.inputs[i] = guard.inputs[i].inputs[0];
    beforeStrip.add(guard);
  }

  /** The header runs once more for each strip but the last, which the guest does not pay for. */
  static void refundHeader(BasicBlock header, Appender toNextStrip) {
    Graph graph = toNextStrip.graph;
    for (Node node : header.nodes) {
      if (node.op != Op.SPEND) continue;
      Node fuel = graph.constant(Kind.INT, -node.inputs[0].number);
      Node room = graph.constant(Kind.INT, -node.inputs[1].number);
      toNextStrip.add(graph.create(Op.SPEND, Kind.VOID, fuel, room));
    }
  }
}
