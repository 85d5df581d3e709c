package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.BitSet;

/** Checks the invariants of a graph, so that a faulty pass is named where it does the damage. */
public final class GraphVerifier {
  private final Graph graph;
  private final String step;
  private final BitSet defined = new BitSet();

  private GraphVerifier(Graph graph, String step) {
    this.graph = graph;
    this.step = step;
  }

  /**
   * Returns true, so that it can stand in an {@code assert}.
   *
   * @throws IllegalStateException if an invariant does not hold
   */
  public static boolean verify(Graph graph, String step) {
    GraphVerifier verifier = new GraphVerifier(graph, step);
    for (BasicBlock block : graph.blocks()) {
      verifier.checkEdges(block);
      verifier.checkNodes(block);
    }
    verifier.checkUses();
    return true;
  }

  private void checkEdges(BasicBlock block) {
    require(isInGraph(block), block, "has a stale index");
    require(!block.nodes.isEmpty(), block, "is empty");
    require(
        block.successors.size() == successorsOf(block.last()), block, "has the wrong successors");
    for (BasicBlock next : block.successors) {
      require(isInGraph(next) && next.predecessors.contains(block), block, "has a one-way edge");
      require(
          block.last().op == Op.GOTO || (next.predecessors.size() == 1 && next.phis.isEmpty()),
          block,
          "has a critical edge");
    }
    for (BasicBlock source : block.predecessors)
      require(isInGraph(source) && source.successors.contains(block), block, "has a one-way edge");
  }

  private boolean isInGraph(BasicBlock block) {
    return block.index >= 0
        && block.index < graph.blocks().size()
        && graph.blocks().get(block.index) == block;
  }

  private static int successorsOf(Node last) {
    return switch (last.op) {
      case GOTO -> 1;
      case BRANCH -> 2;
      case SWITCH -> last.subject(int[].class).length + 1;
      default -> 0;
    };
  }

  private void checkNodes(BasicBlock block) {
    for (Node phi : block.phis) {
      define(phi);
      require(phi.op == Op.PHI, phi, "is among the phis");
      require(phi.inputs.length == block.predecessors.size(), phi, "has the wrong arity");
      for (Node input : phi.inputs) require(input.kind == phi.kind, phi, "mixes kinds");
    }
    for (Node node : block.nodes) {
      define(node);
      require(node.op != Op.PHI, node, "is among the ordinary nodes");
      require(node.op.endsBlock() == (node == block.last()), node, "is in the wrong place");
      require(node.op != Op.CAUGHT || node == block.nodes.getFirst(), node, "starts no block");
      require(!node.op.isSafepoint() || node.position != null, node, "has no position");
      BasicBlock pad = node.landingPad;
      require(pad == null || (isInGraph(pad) && pad.isLandingPad()), node, "has a bad landing pad");
      for (int i = 0; i < node.operands(); i++)
        require(node.inputs[i].op != Op.DEOPT_VALUE, node, "computes with a deoptimisation value");
    }
  }

  private void define(Node node) {
    require(!defined.get(node.id), node, "is in two places");
    require(node.replacement == null, node, "has been replaced");
    defined.set(node.id);
    for (Node input : node.inputs) require(input.kind != Kind.VOID, node, "uses what has no value");
  }

  /** In SSA form, a value dominates all its uses exactly if it is not live at the graph's entry. */
  private void checkUses() {
    Liveness liveness = new Liveness(graph);
    int undefined = liveness.atStart(graph.entry).nextSetBit(0);
    if (undefined >= 0) throw fault(graph.node(undefined), "is used where it is not defined");
    BitSet pointers = new BitSet();
    for (int id = 0; id < graph.idLimit(); id++) pointers.set(id, graph.node(id).isPointer());
    for (BasicBlock block : graph.blocks()) {
      liveness.walkBackwards(
          block,
          (node, live) -> {
            // A check enters the VM only to throw, so only what its handler needs lives through it.
            BitSet kept =
                node.op != Op.CHECK
                    ? live
                    : node.landingPad == null ? null : liveness.atStart(node.landingPad);
            if (node.op.isSafepoint() && kept != null)
              require(
                  !kept.intersects(pointers),
                  node,
                  "may move an object that a live pointer leads to");
          });
    }
  }

  private void require(boolean holds, Object subject, String problem) {
    if (!holds) throw fault(subject, problem);
  }

  private IllegalStateException fault(Object subject, String problem) {
    return new IllegalStateException(
        "after " + step + ", " + subject + " " + problem + "\n" + graph);
  }
}
