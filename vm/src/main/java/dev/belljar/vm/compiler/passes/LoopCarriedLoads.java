package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Carries a field or an element that a loop updates from one iteration to the next in a phi, as
 * {@code c[i][j] += a[i][k] * b[k][j]} needs. The stores stay, so memory is always up to date, but
 * no iteration waits to read back what the last one stored.
 */
public final class LoopCarriedLoads {
  /** Each place takes a register. */
  private static final int MAX_PLACES = 4;

  private final Graph graph;
  private final List<BasicBlock> members;

  /** A load, in no block, of the place that is carried. */
  private final Node place;

  private LoopCarriedLoads(Graph graph, List<BasicBlock> members, Node store) {
    this.graph = graph;
    this.members = members;
    this.place = loadLike(store, store.inputs.length - 1);
  }

  public static void run(Graph graph) {
    for (Loop loop : Loop.findAll(graph).reversed()) {
      if (!loop.hasOneEntry() || loop.header().cold) continue;
      List<BasicBlock> members = loop.members(graph);
      int carried = 0;
      for (Node store : storesToFixedPlaces(members)) {
        LoopCarriedLoads loads = new LoopCarriedLoads(graph, members, store);
        if (!loads.pays()) continue;
        loads.carry(loop);
        if (++carried == MAX_PLACES) break;
      }
    }
  }

  /** A reference is left out, because its first load would come before the checks of its holder. */
  private static List<Node> storesToFixedPlaces(List<BasicBlock> members) {
    BitSet inside = Loop.valuesOf(members);
    List<Node> stores = new ArrayList<>();
    for (BasicBlock block : members) {
      for (Node node : block.nodes) {
        if (block.cold || (node.op != Op.STORE && node.op != Op.STORE_ELEMENT)) continue;
        if (node.stored == node.stored.onStack()
            && node.stored != Kind.REFERENCE
            && !inside.get(node.inputs[0].id)
            && (node.op == Op.STORE || !inside.get(node.inputs[1].id))) stores.add(node);
      }
    }
    return stores;
  }

  private Node loadLike(Node access, int operands) {
    Node load =
        graph.create(
            operands == 1 ? Op.LOAD : Op.LOAD_ELEMENT,
            access.stored,
            Arrays.copyOf(access.inputs, operands));
    load.number = access.number;
    load.stored = access.stored;
    load.type = access.type;
    return load;
  }

  private boolean loads(Node node) {
    return node.op == place.op && !node.isHeaderLoad && names(node);
  }

  private boolean stores(Node node) {
    return node.op == (place.op == Op.LOAD ? Op.STORE : Op.STORE_ELEMENT) && names(node);
  }

  private boolean names(Node access) {
    for (int i = 0; i < place.inputs.length; i++)
      if (!access.inputs[i].hasValueOf(place.inputs[i])) return false;
    return access.number == place.number && access.stored == place.stored;
  }

  /** Whether the loop reads the place, and only cold code may write it under another name. */
  private boolean pays() {
    boolean isRead = false;
    for (BasicBlock block : members) {
      if (block.cold) continue;
      for (Node node : block.nodes) {
        if (node.mayOverwrite(place) && !stores(node)) return false;
        isRead |= loads(node);
      }
    }
    return isRead;
  }

  private void carry(Loop loop) {
    Node[] atEnd = new Node[graph.blocks().size()];
    Preheader preheader = new Preheader(graph, loop);
    atEnd[preheader.block.index] = preheader.add(loadLike(place, place.inputs.length));
    for (BasicBlock block : members) {
      Node value = block.isLandingPad() ? place : atEnd[block.predecessors.getFirst().index];
      if (block.predecessors.size() > 1) {
        value = graph.create(Op.PHI, place.kind, new Node[block.predecessors.size()]);
        block.phis.add(value);
      }
      atEnd[block.index] = forward(block, value);
    }
    for (BasicBlock block : members)
      for (int i = 0; block.predecessors.size() > 1 && i < block.predecessors.size(); i++)
        block.phis.getLast().inputs[i] = atEnd[block.predecessors.get(i).index];
    PhiElimination.run(graph);
  }

  /** Replaces the loads of a block. Takes the value at its start, and returns that at its end. */
  private Node forward(BasicBlock block, Node atStart) {
    Node value = atStart;
    List<Node> nodes = new ArrayList<>(block.nodes.size());
    for (Node node : block.nodes) {
      nodes.add(node);
      if (loads(node)) node.replacement = value;
      else if (stores(node)) value = node.inputs[place.inputs.length];
      else if (node.op == Op.CAUGHT || node.mayOverwrite(place))
        nodes.add(value = loadLike(place, place.inputs.length));
    }
    block.nodes = nodes;
    return value;
  }
}
