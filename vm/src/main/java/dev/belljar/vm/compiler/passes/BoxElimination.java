package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Removes the boxes that only frame states use. Deoptimisation allocates them if they are ever
 * needed.
 */
public final class BoxElimination {
  private BoxElimination() {}

  public static void run(Graph graph) {
    BitSet used = new BitSet();
    boolean any = false;
    for (BasicBlock block : graph.blocks()) {
      for (Node phi : block.phis) for (Node input : phi.inputs) used.set(input.id);
      for (Node node : block.nodes) {
        any |= node.op == Op.BOX;
        for (int i = 0; i < node.operands(); i++) used.set(node.inputs[i].id);
      }
    }
    if (!any) return;
    for (BasicBlock block : graph.blocks())
      for (Node node : block.nodes)
        for (int i = node.operands(); i < node.inputs.length; i++)
          if (node.inputs[i].op == Op.BOX && !used.get(node.inputs[i].id))
            describe(graph, node.inputs[i], node);
  }

  private static void describe(Graph graph, Node box, Node deopt) {
    int place = deopt.inputs.length;
    deopt.inputs = Arrays.copyOf(deopt.inputs, place + 1);
    deopt.inputs[place] = box.inputs[0];
    deopt.replaceInput(
        box, graph.deoptValue(new DeoptValue.Box(box.subject(VmClass.class), place)));
  }
}
