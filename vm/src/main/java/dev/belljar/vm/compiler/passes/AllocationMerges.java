package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Replaces a phi of new objects by a new object with phis for its fields, so that scalar
 * replacement can remove them all. That is what {@code sum = sum.plus(x)} in a loop needs.
 *
 * <p>The guest cannot tell the copy from the original, provided that nothing else still refers to
 * the original. Phis that feed each other form a <em>web</em>, which is replaced whole or not at
 * all.
 */
public final class AllocationMerges {
  private final Graph graph;
  private final Liveness liveness;

  /** The phis of the web and the allocations that feed it, each with its block. */
  private final Map<Node, BasicBlock> web = new LinkedHashMap<>();

  private final Map<Long, Kind> fields = new LinkedHashMap<>();

  private AllocationMerges(Graph graph, Liveness liveness) {
    this.graph = graph;
    this.liveness = liveness;
  }

  public static void run(Graph graph) {
    Map<Node, BasicBlock> phis = new LinkedHashMap<>();
    boolean mergesAllocations = false;
    for (BasicBlock block : graph.blocks()) {
      for (Node phi : block.phis) {
        if (phi.kind != Kind.REFERENCE || !hasOnlyFittingInputs(phi)) continue;
        phis.put(phi, block);
        for (Node input : phi.inputs) mergesAllocations |= input.op != Op.PHI;
      }
    }
    if (!mergesAllocations) return;
    Liveness liveness = new Liveness(graph);
    List<AllocationMerges> accepted = new ArrayList<>();
    while (!phis.isEmpty()) {
      AllocationMerges merges = new AllocationMerges(graph, liveness);
      if (merges.collect(phis.keySet().iterator().next(), phis) && merges.isUnshared())
        accepted.add(merges);
    }
    for (AllocationMerges merges : accepted) merges.replace();
    graph.applyReplacements();
  }

  private static boolean hasOnlyFittingInputs(Node phi) {
    for (Node input : phi.inputs) {
      boolean fits =
          input.op == Op.BOX
              ? input.inputs[1].isConstant()
              : input.op == Op.NEW && Escapes.isSmallAllocation(input);
      if (!fits && input.op != Op.PHI) return false;
    }
    return true;
  }

  /** Moves a phi's web out of the candidates. Returns whether it has only objects of one class. */
  private boolean collect(Node first, Map<Node, BasicBlock> candidates) {
    boolean isPure = true;
    Deque<Node> pending = new ArrayDeque<>(List.of(first));
    for (Node value = pending.poll(); value != null; value = pending.poll()) {
      if (web.containsKey(value)) continue;
      if (value.op == Op.PHI && !candidates.containsKey(value)) {
        isPure = false;
        continue;
      }
      web.put(
          value,
          value.op == Op.PHI ? Objects.requireNonNull(candidates.remove(value)) : graph.entry);
      if (value.op == Op.PHI) Collections.addAll(pending, value.inputs);
      for (Node phi : candidates.keySet())
        if (Arrays.asList(phi.inputs).contains(value)) pending.add(phi);
    }
    Node model = model();
    for (Node value : web.keySet())
      isPure &= value.op == Op.PHI || (value.op == model.op && value.subject == model.subject);
    return isPure && model.op != Op.PHI;
  }

  /** One of the web's allocations, if it has any. */
  private Node model() {
    for (Node value : web.keySet()) if (value.op != Op.PHI) return value;
    return web.keySet().iterator().next();
  }

  /**
   * Whether each object reaches a phi only as the last thing that happens to it. Also finds the
   * fields.
   */
  private boolean isUnshared() {
    Node model = model();
    for (Node value : web.keySet()) if (liveness.reachesHandler(value)) return false;
    for (BasicBlock block : graph.blocks()) {
      List<Node> outgoing = block.outgoingValues();
      for (Node value : web.keySet()) {
        boolean staysLive = false;
        for (BasicBlock next : block.successors) staysLive |= liveness.atStart(next).get(value.id);
        int edge = outgoing.indexOf(value);
        if (edge >= 0
            && (staysLive
                || edge != outgoing.lastIndexOf(value)
                || block.successors.getFirst().touchesTry)) return false;
        for (Node node : block.nodes) {
          if (Escapes.stores(node, value)
              && (model.op == Op.BOX || !Escapes.fits(node, model.subject(VmClass.class))))
            return false;
          if (Escapes.stores(node, value)) fields.put(node.number, node.stored);
          if (Escapes.escapesThrough(node, value) && (staysLive || edge >= 0)) return false;
        }
      }
    }
    return true;
  }

  private void replace() {
    Node model = model();
    if (model.op == Op.BOX) fields.put((long) Layout.FIRST_FIELD, model.inputs[0].kind);
    for (Map.Entry<Node, BasicBlock> each : web.entrySet()) {
      Node phi = each.getKey();
      if (phi.op != Op.PHI) continue;
      BasicBlock block = each.getValue();
      Node copy = graph.create(model.op, Kind.REFERENCE, model.inputs.clone());
      copy.subject = model.subject;
      copy.position = model.position;
      phi.replacement = copy;
      List<Node> start = new ArrayList<>(List.of(copy));
      for (Map.Entry<Long, Kind> field : fields.entrySet()) {
        Node value = mergeField(phi, block, field.getKey(), field.getValue());
        if (model.op == Op.BOX) copy.inputs[0] = value;
        else start.add(graph.access(Op.STORE, field.getKey(), field.getValue(), copy, value));
      }
      block.nodes.addAll(0, start);
    }
  }

  private Node mergeField(Node phi, BasicBlock block, long offset, Kind kind) {
    Node merged = graph.create(Op.PHI, kind.onStack(), new Node[phi.inputs.length]);
    for (int i = 0; i < merged.inputs.length; i++)
      merged.inputs[i] =
          new Appender(graph, block.predecessors.get(i))
              .add(graph.access(Op.LOAD, offset, kind, phi.inputs[i]));
    block.phis.add(merged);
    return merged;
  }
}
