package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Escape analysis and scalar replacement. An object that nothing but loads and stores can see is
 * never allocated, and its fields become SSA values. The host cannot do this, since to it a guest
 * object is a number.
 *
 * <p>Deoptimisation allocates the object from those values. The object may also escape in a cold
 * block, provided that it is dead after that block. It is then materialised there.
 */
public final class ScalarReplacement {
  /** One object can hold another, which is then found in the next round. */
  private static final int MAX_ROUNDS = 3;

  private static final int MAX_SIZE = 96;

  private final Graph graph;
  private final Node object;
  private final List<BasicBlock> users;
  private final Map<Long, Kind> fields = new LinkedHashMap<>();
  private final Map<BasicBlock, Map<Long, Node>> storedLast = new HashMap<>();
  private final Map<BasicBlock, Map<Long, Node>> onEntry = new HashMap<>();

  private ScalarReplacement(Graph graph, Node object, List<BasicBlock> users) {
    this.graph = graph;
    this.object = object;
    this.users = users;
  }

  public static void run(Graph graph) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Map<Node, List<BasicBlock>> candidates = findCandidates(graph);
      if (candidates.isEmpty()) return;
      Liveness liveness = new Liveness(graph);
      candidates
          .entrySet()
          .removeIf(each -> !diesWhereItEscapes(graph, liveness, each.getKey(), each.getValue()));
      dropThoseHeldByOthers(candidates);
      if (candidates.isEmpty()) return;
      candidates.forEach((object, users) -> new ScalarReplacement(graph, object, users).replace());
      graph.applyReplacements();
      PhiElimination.run(graph);
      DeadCodeElimination.run(graph);
    }
  }

  /** The objects that escape only in cold blocks, each with the blocks that define or use it. */
  private static Map<Node, List<BasicBlock>> findCandidates(Graph graph) {
    Map<Node, List<BasicBlock>> candidates = new LinkedHashMap<>();
    for (BasicBlock block : graph.blocks()) {
      for (Node node : block.nodes) {
        if (node.onlyAllocates()
            && !block.cold
            && (node.op == Op.NEW_ARRAY || node.subject(VmClass.class).instanceSize() <= MAX_SIZE))
          candidates.put(node, new ArrayList<>(List.of(block)));
        for (Node input : node.inputs) {
          List<BasicBlock> users = input.onlyAllocates() ? candidates.get(input) : null;
          if (users == null) continue;
          if (users.getLast() != block) users.add(block);
          if (!block.cold && escapes(input, node)) candidates.remove(input);
        }
      }
    }
    for (BasicBlock block : graph.blocks())
      for (Node phi : block.phis) for (Node input : phi.inputs) candidates.remove(input);
    return candidates;
  }

  private static boolean escapes(Node object, Node user) {
    for (int i = accesses(user, object) ? 1 : 0; i < user.operands(); i++)
      if (user.inputs[i] == object) return true;
    return false;
  }

  /**
   * Whether the node loads or stores a field, or an element with a constant index, of the object.
   */
  private static boolean accesses(Node node, Node object) {
    if (node.op == Op.LOAD || node.op == Op.STORE)
      return node.inputs[0] == object && object.op == Op.NEW && node.number >= Layout.FIRST_FIELD;
    return (node.op == Op.LOAD_ELEMENT || node.op == Op.STORE_ELEMENT)
        && node.inputs[0] == object
        && object.op == Op.NEW_ARRAY
        && node.inputs[1].isConstant()
        && Condition.BELOW.holds((int) node.inputs[1].number, (int) object.inputs[0].number)
        && node.stored.size() == object.subject(VmClass.class).component().kind().size();
  }

  private static boolean stores(Node node, Node object) {
    return node.kind == Kind.VOID && accesses(node, object);
  }

  private static Node storedBy(Node store) {
    return store.inputs[store.inputs.length - 1];
  }

  private static boolean diesWhereItEscapes(
      Graph graph, Liveness liveness, Node object, List<BasicBlock> users) {
    for (BasicBlock block : graph.blocks())
      if (block.isLandingPad() && liveness.atStart(block).get(object.id)) return false;
    for (BasicBlock block : users) {
      if (firstEscape(object, block) < 0) continue;
      for (BasicBlock next : block.successors)
        if (liveness.atStart(next).get(object.id)) return false;
    }
    return true;
  }

  /**
   * An object that another candidate holds waits for the next round, since replacing the holder
   * gives it new uses.
   */
  private static void dropThoseHeldByOthers(Map<Node, List<BasicBlock>> candidates) {
    Set<Node> held = new HashSet<>();
    candidates.forEach(
        (holder, users) -> {
          for (BasicBlock block : users)
            for (Node node : block.nodes) if (stores(node, holder)) held.add(storedBy(node));
        });
    candidates.keySet().removeAll(held);
  }

  private static int firstEscape(Node object, BasicBlock block) {
    for (int i = 0; i < block.nodes.size(); i++) if (escapes(object, block.nodes.get(i))) return i;
    return -1;
  }

  private void replace() {
    for (BasicBlock block : users) recordStores(block);
    for (BasicBlock block : users) rewrite(block);
  }

  private void recordStores(BasicBlock block) {
    Map<Long, Node> stored = new HashMap<>();
    for (int i = 0; i < block.nodes.size(); i++) {
      Node store = block.nodes.get(i);
      if (!stores(store, object)) continue;
      int narrowing =
          switch (store.stored) {
            case BYTE -> Opcodes.I2B;
            case CHAR -> Opcodes.I2C;
            case SHORT -> Opcodes.I2S;
            default -> 0;
          };
      if (narrowing != 0) {
        Node narrowed = graph.compute(narrowing, storedBy(store));
        store.inputs[store.inputs.length - 1] = narrowed;
        if (!narrowed.isConstant()) block.nodes.add(i++, narrowed);
      }
      fields.put(store.offset(), store.stored);
      stored.put(store.offset(), storedBy(store));
    }
    storedLast.put(block, stored);
  }

  private void rewrite(BasicBlock block) {
    int escape = firstEscape(object, block);
    Map<Long, Node> stored = new HashMap<>();
    List<Node> nodes = new ArrayList<>(block.nodes.size());
    Node real = null;
    for (int i = 0; i < block.nodes.size(); i++) {
      Node node = block.nodes.get(i);
      if (i == escape) real = materialize(block, i, stored, nodes);
      if (real != null) {
        node.replaceInput(object, real);
      } else if (stores(node, object)) {
        stored.put(node.offset(), storedBy(node));
        continue;
      } else if (accesses(node, object)) {
        node.replacement = valueOf(block, stored, node.offset(), node.kind);
      } else if (node.operands() == 0 && Arrays.asList(node.inputs).contains(object)) {
        describe(node, block, stored);
      }
      nodes.add(node);
    }
    block.nodes = nodes;
  }

  /** Gives a frame state the object's fields in place of the object. */
  private void describe(Node deopt, BasicBlock block, Map<Long, Node> stored) {
    int first = deopt.inputs.length;
    long[] offsets = new long[fields.size()];
    Kind[] kinds = fields.values().toArray(new Kind[0]);
    deopt.inputs = Arrays.copyOf(deopt.inputs, first + offsets.length);
    int count = 0;
    for (long offset : fields.keySet()) {
      offsets[count] = offset;
      deopt.inputs[first + count] = valueOf(block, stored, offset, kinds[count].onStack());
      count++;
    }
    int length = object.op == Op.NEW ? 0 : (int) object.inputs[0].number;
    Node deoptValue =
        graph.deoptValue(
            new DeoptValue.Virtual(object.subject(VmClass.class), length, first, offsets, kinds));
    deopt.replaceInput(object, deoptValue);
  }

  private Node materialize(BasicBlock block, int escape, Map<Long, Node> stored, List<Node> nodes) {
    Node real = graph.create(object.op, Kind.REFERENCE, object.inputs.clone());
    real.subject = object.subject;
    real.position = object.position;
    for (Node earlier : block.nodes.subList(0, escape + 1))
      if (earlier.op.isSafepoint()) real.landingPad = earlier.landingPad;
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
  private Node valueOf(BasicBlock block, Map<Long, Node> stored, long offset, Kind kind) {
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

  private Node merged(BasicBlock block, long offset, Kind kind) {
    Map<Long, Node> phis = onEntry.computeIfAbsent(block, _ -> new HashMap<>());
    Node phi = phis.get(offset);
    if (phi != null) return phi;
    phi = graph.create(Op.PHI, kind, new Node[block.predecessors.size()]);
    phis.put(offset, phi);
    block.phis.add(phi);
    for (int i = 0; i < phi.inputs.length; i++) {
      BasicBlock source = block.predecessors.get(i);
      phi.inputs[i] = valueOf(source, storedLast.getOrDefault(source, Map.of()), offset, kind);
    }
    return phi;
  }
}
