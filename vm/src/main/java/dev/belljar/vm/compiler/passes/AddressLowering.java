package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces the object in each field access by a raw pointer. Accesses with no safepoint between
 * them share one pointer, since the object cannot have moved.
 */
public final class AddressLowering {
  private AddressLowering() {}

  public static void run(Graph graph) {
    List<Map<Node, Node>> atEnd = new ArrayList<>();
    for (BasicBlock block : graph.blocks()) {
      Map<Node, Node> valid = validOnEntry(block, atEnd);
      List<Node> nodes = new ArrayList<>(block.nodes.size() + 2);
      for (Node node : block.nodes) {
        if (node.op == Op.LOAD || node.op == Op.STORE) {
          node.inputs[0] =
              valid.computeIfAbsent(
                  node.inputs[0],
                  object -> {
                    nodes.add(graph.create(Op.POINTER, Kind.LONG, object));
                    return nodes.getLast();
                  });
        } else if (node.op.isSafepoint() && node.op != Op.CHECK) {
          valid.clear();
        }
        nodes.add(node);
      }
      block.nodes = nodes;
      atEnd.add(valid);
    }
  }

  private static Map<Node, Node> validOnEntry(BasicBlock block, List<Map<Node, Node>> atEnd) {
    Map<Node, Node> valid = new HashMap<>(4);
    for (int i = 0; i < block.predecessors.size(); i++) {
      int source = block.predecessors.get(i).index;
      if (source >= block.index) return new HashMap<>(4);
      if (i == 0) valid.putAll(atEnd.get(source));
      else valid.entrySet().retainAll(atEnd.get(source).entrySet());
    }
    return valid;
  }
}
