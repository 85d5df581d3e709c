package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.Boxing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Turns the fields of a virtual object into SSA values, and allocates it only where it {@link
 * Escapes}. The host cannot do this, since to it a guest object is a number. A frame state gets the
 * values, so that deoptimisation can allocate the object.
 */
public final class ScalarReplacement {
  private static final HostMethod CACHED_BOX = HostMethod.of(Boxing.class, "cachedOrNone");

  /** One object can hold another, which is then found in the next round. */
  private static final int MAX_ROUNDS = 3;

  private final Graph graph;
  private final Escapes escapes;
  private final Node object;
  private final VmClass type;
  private final BasicBlock home;
  private final Map<Long, Kind> fields = new LinkedHashMap<>();
  private final Map<BasicBlock, Map<Long, Node>> storedLast = new HashMap<>();
  private final Map<BasicBlock, Map<Long, Node>> onEntry = new HashMap<>();

  /** The real object, by the block that allocates it. */
  private final Map<BasicBlock, Node> reals = new HashMap<>();

  private ScalarReplacement(Graph graph, Escapes escapes) {
    this.graph = graph;
    this.escapes = escapes;
    this.object = escapes.object();
    this.type = object.subject(VmClass.class);
    this.home = escapes.users().getFirst();
  }

  public static void run(Graph graph) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Collection<Escapes> virtuals = findVirtuals(graph);
      if (virtuals.isEmpty()) return;
      for (Escapes escapes : virtuals) new ScalarReplacement(graph, escapes).replace();
      graph.applyReplacements();
      PhiElimination.run(graph);
      DeadCodeElimination.run(graph);
    }
  }

  private static Collection<Escapes> findVirtuals(Graph graph) {
    Map<Node, List<BasicBlock>> candidates = findCandidates(graph);
    if (candidates.isEmpty()) return List.of();
    Liveness liveness = new Liveness(graph);
    Dominators dominators = new Dominators(graph);
    Map<Node, Escapes> virtuals = new LinkedHashMap<>();
    Set<Node> held = new HashSet<>();
    for (Map.Entry<Node, List<BasicBlock>> each : candidates.entrySet()) {
      Escapes escapes = Escapes.analyze(each.getKey(), each.getValue(), liveness, dominators);
      if (escapes == null) continue;
      virtuals.put(each.getKey(), escapes);
      for (BasicBlock block : each.getValue())
        for (Node node : block.nodes)
          if (Escapes.stores(node, each.getKey())) held.add(storedBy(node));
    }
    // An object that another holds waits for the next round, since replacing the holder gives it
    // new uses.
    virtuals.keySet().removeAll(held);
    return virtuals.values();
  }

  /** The small objects that do not escape at once, each with the blocks that define or use it. */
  private static Map<Node, List<BasicBlock>> findCandidates(Graph graph) {
    Map<Node, List<BasicBlock>> candidates = new LinkedHashMap<>();
    for (BasicBlock block : graph.blocks()) {
      for (Node node : block.nodes) {
        if (!block.cold && Escapes.isSmallAllocation(node) && Escapes.firstIn(block, node) < 0)
          candidates.put(node, new ArrayList<>(List.of(block)));
        if (!candidates.isEmpty())
          for (Node input : node.inputs) noteUse(candidates.get(input), block);
      }
      if (!candidates.isEmpty())
        for (Node value : block.outgoingValues()) noteUse(candidates.get(value), block);
    }
    return candidates;
  }

  private static void noteUse(@Nullable List<BasicBlock> users, BasicBlock block) {
    if (users != null && users.getLast() != block) users.add(block);
  }

  private static Node storedBy(Node store) {
    return store.inputs[store.inputs.length - 1];
  }

  private void replace() {
    for (BasicBlock block : escapes.users())
      if (!escapes.materialized().containsKey(block)) recordStores(block);
    for (BasicBlock block : escapes.users()) rewrite(block);
  }

  private void recordStores(BasicBlock block) {
    Map<Long, Node> stored = new HashMap<>();
    for (int i = 0;
        i < block.nodes.size() && !Escapes.escapesThrough(block.nodes.get(i), object);
        i++) {
      Node store = block.nodes.get(i);
      if (!Escapes.stores(store, object)) continue;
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
    if (block == home || !stored.isEmpty()) storedLast.put(block, stored);
  }

  private void rewrite(BasicBlock block) {
    Node real = reals.get(escapes.materialized().get(block));
    int escape = real == null ? Escapes.firstIn(block, object) : -1;
    Map<Long, Node> stored = new HashMap<>();
    List<Node> nodes = new ArrayList<>(block.nodes.size());
    for (int i = 0; i < block.nodes.size(); i++) {
      Node node = block.nodes.get(i);
      if (i == escape) reals.put(block, real = materialize(block, node, stored, nodes));
      if (real != null) {
        node.replaceInput(object, real);
      } else if (Escapes.stores(node, object)) {
        stored.put(node.offset(), storedBy(node));
        continue;
      } else if (Escapes.accesses(node, object)) {
        node.replacement = load(node, block, stored);
      } else if (Escapes.compares(node, object)) {
        foldComparison(node, nodes);
      } else if (Arrays.asList(node.inputs).contains(object)) {
        describe(node, block, stored);
      }
      nodes.add(node);
    }
    block.nodes = nodes;
    if (real != null) block.replaceOutgoing(object, real);
  }

  /**
   * A path that a type check rules out may read a field of another class, and any value will do
   * there.
   */
  private Node load(Node load, BasicBlock block, Map<Long, Node> stored) {
    if (load.isHeaderLoad) return graph.constant(Kind.INT, type.id());
    Kind field =
        object.op == Op.BOX ? object.inputs[0].kind : fields.getOrDefault(load.offset(), Kind.VOID);
    if (field.onStack() != load.kind) return graph.constant(load.kind, 0);
    return object.op == Op.BOX
        ? object.inputs[0]
        : valueOf(block, stored, load.offset(), load.kind);
  }

  /** Nothing else can refer to a virtual object, unless it is a box that comes from the cache. */
  private void foldComparison(Node comparison, List<Node> nodes) {
    int side = comparison.inputs[0] == object ? 0 : 1;
    if (object.op == Op.BOX && !comparison.inputs[1 - side].isZero()) {
      Node value = object.inputs[0];
      if (value.kind == Kind.INT) value = graph.compute(Opcodes.I2L, value);
      if (value != object.inputs[0] && !value.isConstant()) nodes.add(value);
      // Each side has a number of its own, because two new boxes differ.
      Node none = graph.constant(Kind.INT, 1 + side);
      nodes.add(
          comparison.inputs[side] = graph.function(CACHED_BOX, value, object.inputs[1], none));
    } else {
      comparison.inputs[side] = graph.constant(Kind.INT, 1);
      comparison.inputs[1 - side] = graph.constant(Kind.INT, 0);
    }
  }

  /** Gives a frame state the object's fields in place of the object. */
  private void describe(Node deopt, BasicBlock block, Map<Long, Node> stored) {
    int first = deopt.inputs.length;
    if (object.op == Op.BOX) {
      deopt.inputs = Arrays.copyOf(deopt.inputs, first + 1);
      deopt.inputs[first] = object.inputs[0];
      deopt.replaceInput(object, graph.deoptValue(new DeoptValue.Box(type, first)));
      return;
    }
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
    deopt.replaceInput(
        object, graph.deoptValue(new DeoptValue.Virtual(type, length, first, offsets, kinds)));
  }

  private Node materialize(
      BasicBlock block, Node escape, Map<Long, Node> stored, List<Node> nodes) {
    Node real = graph.create(object.op, Kind.REFERENCE, object.inputs.clone());
    real.subject = type;
    real.wasCast = object.wasCast;
    real.position = object.position;
    real.landingPad = escape.landingPad;
    nodes.add(real);
    for (Map.Entry<Long, Kind> field : fields.entrySet()) {
      Node value = valueOf(block, stored, field.getKey(), field.getValue().onStack());
      if (!value.isZero())
        nodes.add(graph.access(Op.STORE, field.getKey(), field.getValue(), real, value));
    }
    return real;
  }

  /** A field's value in a block, given what the block has stored so far. */
  private Node valueOf(BasicBlock block, Map<Long, Node> stored, long offset, Kind kind) {
    Node value = stored.get(offset);
    if (value == null && block != home && storedLast.size() == 1)
      return valueOf(home, storedLast.getOrDefault(home, Map.of()), offset, kind);
    while (value == null && block != home && block.predecessors.size() == 1) {
      block = block.predecessors.getFirst();
      value = storedLast.getOrDefault(block, Map.of()).get(offset);
    }
    if (value != null) return value;
    return block == home ? graph.constant(kind, 0) : merged(block, offset, kind);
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
