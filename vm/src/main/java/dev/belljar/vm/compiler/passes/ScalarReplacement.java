package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Keeps the fields of an object in plain values, and never allocates it, if nothing but loads and
 * stores sees it. The host cannot: to it, a guest object is a number.
 *
 * <p>The object may still escape in a cold block, provided that it is dead after that block. It is
 * then allocated and filled in there.
 */
public final class ScalarReplacement {
  /** One object can hold another, which is then found in the next round. */
  private static final int MAX_ROUNDS = 3;

  private static final int MAX_SIZE = 96;

  private final Graph graph;
  private final Node object;
  private final List<Block> users;
  private final Map<Long, Kind> fields = new LinkedHashMap<>();
  private final Map<Block, Map<Long, Node>> storedLast = new HashMap<>();
  private final Map<Block, Map<Long, Node>> onEntry = new HashMap<>();

  private ScalarReplacement(Graph graph, Node object, List<Block> users) {
    this.graph = graph;
    this.object = object;
    this.users = users;
  }

  public static void apply(Graph graph) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Map<Node, List<Block>> candidates = findCandidates(graph);
      if (candidates.isEmpty()) return;
      Liveness liveness = new Liveness(graph);
      candidates
          .entrySet()
          .removeIf(each -> !diesWhereItEscapes(graph, liveness, each.getKey(), each.getValue()));
      dropThoseHeldByOthers(candidates);
      if (candidates.isEmpty()) return;
      candidates.forEach((object, users) -> new ScalarReplacement(graph, object, users).replace());
      graph.applyReplacements();
      RedundantPhis.remove(graph);
      DeadCode.remove(graph);
    }
  }

  /** The objects that escape only in cold blocks, each with the blocks that define or use it. */
  private static Map<Node, List<Block>> findCandidates(Graph graph) {
    Map<Node, List<Block>> candidates = new LinkedHashMap<>();
    for (Block block : graph.blocks()) {
      for (Node node : block.nodes) {
        if (node.op == Op.NEW
            && !block.cold
            && node.subject(VmClass.class).instanceSize() <= MAX_SIZE)
          candidates.put(node, new ArrayList<>(List.of(block)));
        for (Node input : node.inputs) {
          List<Block> users = input.op == Op.NEW ? candidates.get(input) : null;
          if (users == null) continue;
          if (users.getLast() != block) users.add(block);
          if (!block.cold && escapes(input, node)) candidates.remove(input);
        }
      }
    }
    for (Block block : graph.blocks())
      for (Node phi : block.phis) for (Node input : phi.inputs) candidates.remove(input);
    return candidates;
  }

  private static boolean escapes(Node object, Node user) {
    if (user.op == Op.LOAD) return user.inputs[0] == object && user.number < Layout.FIRST_FIELD;
    if (user.op == Op.STORE) return user.inputs[1] == object;
    for (Node input : user.inputs) if (input == object) return true;
    return false;
  }

  private static boolean diesWhereItEscapes(
      Graph graph, Liveness liveness, Node object, List<Block> users) {
    for (Block block : graph.blocks())
      if (block.isLanding() && liveness.atStart(block).get(object.id)) return false;
    for (Block block : users) {
      if (firstEscape(object, block) < 0) continue;
      for (Block next : block.successors) if (liveness.atStart(next).get(object.id)) return false;
    }
    return true;
  }

  /** Replacing the holder would give the held object new uses. */
  private static void dropThoseHeldByOthers(Map<Node, List<Block>> candidates) {
    Set<Node> held = new HashSet<>();
    candidates.forEach(
        (holder, users) -> {
          for (Block block : users)
            for (Node node : block.nodes)
              if (node.op == Op.STORE && node.inputs[0] == holder) held.add(node.inputs[1]);
        });
    candidates.keySet().removeAll(held);
  }

  private static int firstEscape(Node object, Block block) {
    for (int i = 0; i < block.nodes.size(); i++) if (escapes(object, block.nodes.get(i))) return i;
    return -1;
  }

  private void replace() {
    for (Block block : users) recordStores(block);
    for (Block block : users) rewrite(block);
  }

  private void recordStores(Block block) {
    Map<Long, Node> stored = new HashMap<>();
    for (int i = 0; i < block.nodes.size(); i++) {
      Node store = block.nodes.get(i);
      if (store.op != Op.STORE || store.inputs[0] != object) continue;
      int narrowing =
          switch (store.stored) {
            case BYTE -> Opcodes.I2B;
            case CHAR -> Opcodes.I2C;
            case SHORT -> Opcodes.I2S;
            default -> 0;
          };
      if (narrowing != 0) {
        store.inputs[1] = graph.create(Op.COMPUTE, Kind.INT, store.inputs[1]);
        store.inputs[1].number = narrowing;
        block.nodes.add(i++, store.inputs[1]);
      }
      fields.put(store.number, store.stored);
      stored.put(store.number, store.inputs[1]);
    }
    storedLast.put(block, stored);
  }

  private void rewrite(Block block) {
    int escape = firstEscape(object, block);
    Map<Long, Node> stored = new HashMap<>();
    List<Node> nodes = new ArrayList<>(block.nodes.size());
    Node real = null;
    for (int i = 0; i < block.nodes.size(); i++) {
      Node node = block.nodes.get(i);
      if (i == escape) real = materialize(block, i, stored, nodes);
      if (real != null) {
        for (int n = 0; n < node.inputs.length; n++)
          if (node.inputs[n] == object) node.inputs[n] = real;
      } else if (node.op == Op.STORE && node.inputs[0] == object) {
        stored.put(node.number, node.inputs[1]);
        continue;
      } else if (node.op == Op.LOAD && node.inputs[0] == object) {
        node.replacement = valueOf(block, stored, node.number, node.kind);
      }
      nodes.add(node);
    }
    block.nodes = nodes;
  }

  private Node materialize(Block block, int escape, Map<Long, Node> stored, List<Node> nodes) {
    Node real = graph.create(Op.NEW, Kind.REFERENCE);
    real.subject = object.subject;
    real.position = object.position;
    for (Node earlier : block.nodes.subList(0, escape + 1))
      if (earlier.op.isSafepoint()) real.landing = earlier.landing;
    nodes.add(real);
    fields.forEach(
        (offset, kind) -> {
          Node value = valueOf(block, stored, offset, kind.onStack());
          Node store = graph.create(Op.STORE, Kind.VOID, real, value == object ? real : value);
          store.number = offset;
          store.stored = kind;
          if (!value.isZero()) nodes.add(store);
        });
    return real;
  }

  /** A field's value in a block, given what the block has stored so far. */
  private Node valueOf(Block block, Map<Long, Node> stored, long offset, Kind kind) {
    Node value = stored.get(offset);
    while (value == null && block != users.getFirst() && block.predecessors.size() == 1) {
      block = block.predecessors.getFirst();
      value = storedLast.getOrDefault(block, Map.of()).get(offset);
    }
    if (value != null) return value;
    return block == users.getFirst() || !fields.containsKey(offset)
        ? graph.constant(kind, 0)
        : merged(block, offset, kind);
  }

  private Node merged(Block block, long offset, Kind kind) {
    Map<Long, Node> phis = onEntry.computeIfAbsent(block, _ -> new HashMap<>());
    Node phi = phis.get(offset);
    if (phi != null) return phi;
    phi = graph.create(Op.PHI, kind, new Node[block.predecessors.size()]);
    phis.put(offset, phi);
    block.phis.add(phi);
    for (int i = 0; i < phi.inputs.length; i++) {
      Block source = block.predecessors.get(i);
      phi.inputs[i] = valueOf(source, storedLast.getOrDefault(source, Map.of()), offset, kind);
    }
    return phi;
  }
}
