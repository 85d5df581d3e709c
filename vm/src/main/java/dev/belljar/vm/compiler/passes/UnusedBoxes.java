package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.ir.Source;
import java.util.Arrays;
import java.util.BitSet;

/** Leaves it to the exits to make the boxes that nothing else needs. */
public final class UnusedBoxes {
  private UnusedBoxes() {}

  public static void remove(Graph graph) {
    BitSet used = new BitSet();
    boolean any = false;
    for (Block block : graph.blocks()) {
      for (Node phi : block.phis) for (Node input : phi.inputs) used.set(input.id);
      for (Node node : block.nodes) {
        any |= node.op == Op.BOX;
        for (int i = 0; i < node.operands(); i++) used.set(node.inputs[i].id);
      }
    }
    if (!any) return;
    for (Block block : graph.blocks())
      for (Node node : block.nodes)
        for (int i = node.operands(); i < node.inputs.length; i++)
          if (node.inputs[i].op == Op.BOX && !used.get(node.inputs[i].id))
            describe(graph, node.inputs[i], node);
    DeadCode.remove(graph);
  }

  private static void describe(Graph graph, Node box, Node exit) {
    int place = exit.inputs.length;
    exit.inputs = Arrays.copyOf(exit.inputs, place + 1);
    exit.inputs[place] = box.inputs[0];
    exit.replaceInput(box, graph.recipe(new Source.Box(box.subject(VmClass.class), place)));
  }
}
