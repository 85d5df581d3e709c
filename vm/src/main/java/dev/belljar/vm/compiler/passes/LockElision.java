package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Drops the locking of an object that no other code can see, or whose lock is held already. A
 * deoptimisation takes the locks that were left out.
 *
 * <p>This needs structured locking (JVMS 2.11.10), which javac's code has. Then no exit can fail
 * either, so their checks go too.
 */
public final class LockElision {
  /** A stack of locks, innermost first. Null is the empty one. */
  private record Held(Node object, boolean isElided, @Nullable Held outer) {}

  private final Graph graph;

  /** The new objects that are locked and never escape. */
  private final Set<Node> unshared = new HashSet<>();

  private final Map<BasicBlock, @Nullable Held> onEntry = new HashMap<>();
  private final List<BasicBlock> pending = new ArrayList<>();
  private final Map<Node, Held> atDeopts = new LinkedHashMap<>();
  private final Set<Node> elided = new HashSet<>();

  private LockElision(Graph graph) {
    this.graph = graph;
  }

  public static void run(Graph graph) {
    LockElision pass = new LockElision(graph);
    // A debugger can ask who holds a lock, and can end the frame that does.
    if (graph.isDebugged || !pass.findLocks()) return;
    pass.dropEscaping();
    pass.arrive(graph.entry, null);
    while (!pass.pending.isEmpty()) if (!pass.follow(pass.pending.removeLast())) return;
    pass.rewrite();
  }

  private boolean findLocks() {
    boolean any = false;
    for (BasicBlock block : graph.blocks()) {
      for (Node node : block.nodes) {
        any |= node.holds != 0;
        if (node.holds != 0 && node.inputs[0].op == Op.NEW) unshared.add(node.inputs[0]);
      }
    }
    return any;
  }

  private void dropEscaping() {
    for (BasicBlock block : graph.blocks()) {
      for (Node node : block.nodes)
        if (node.holds == 0 && !finishesLocking(node))
          unshared.removeIf(object -> Escapes.escapesThrough(node, object));
      block.outgoingValues().forEach(unshared::remove);
    }
  }

  /** Whether the node is the slow path of an entry, or the check of an exit. */
  private static boolean finishesLocking(Node node) {
    return (node.op == Op.OR_ELSE || node.op == Op.CHECK) && node.inputs[0].holds != 0;
  }

  /** Returns false if the locking is not structured. */
  private boolean follow(BasicBlock block) {
    Held held = onEntry.get(block);
    for (Node node : block.nodes) {
      if (finishesLocking(node)) {
        if (node.op == Op.CHECK) continue;
        Node object = node.inputs[1];
        boolean isElided = unshared.contains(object) || includes(held, object);
        if (isElided) elided.add(node.inputs[0]);
        else if (!throwsTo(node.landingPad, held)) return false;
        held = new Held(object, isElided, held);
      } else if (node.holds < 0) {
        if (held == null || held.object != node.inputs[0]) return false;
        if (held.isElided) elided.add(node);
        held = held.outer;
      } else if (node.op == Op.DEOPTIMIZE || node.op == Op.LOOP_STATE) {
        if (held != null) atDeopts.put(node, held);
      } else if (mayLeave(node) && !throwsTo(node.landingPad, held)) {
        return false;
      }
    }
    for (BasicBlock next : block.successors) if (!arrive(next, held)) return false;
    return true;
  }

  private static boolean mayLeave(Node node) {
    return node.op == Op.RETURN
        || node.op == Op.THROW
        || (node.op.isSafepoint() && node.op != Op.POLL);
  }

  private boolean throwsTo(@Nullable BasicBlock landingPad, @Nullable Held held) {
    return landingPad == null ? held == null : arrive(landingPad, held);
  }

  private boolean arrive(BasicBlock block, @Nullable Held held) {
    if (onEntry.containsKey(block)) return isSame(onEntry.get(block), held);
    onEntry.put(block, held);
    pending.add(block);
    return true;
  }

  /** The host would spin classes for the record's {@code equals} at the first compilation. */
  private static boolean isSame(@Nullable Held a, @Nullable Held b) {
    if (a == null || b == null) return a == null && b == null;
    return a.object == b.object && isSame(a.outer, b.outer);
  }

  private static boolean includes(@Nullable Held held, Node object) {
    return held != null && (held.object == object || includes(held.outer, object));
  }

  private void rewrite() {
    atDeopts.forEach(this::addLocks);
    for (BasicBlock block : graph.blocks())
      block.nodes.removeIf(
          node ->
              finishesLocking(node) && (node.op == Op.CHECK || elided.contains(node.inputs[0])));
    for (Node node : elided) node.replacement = graph.constant(Kind.INT, 1);
    graph.applyReplacements();
    graph.orderBlocks();
    PhiElimination.run(graph);
    DeadCodeElimination.run(graph);
  }

  private void addLocks(Node deopt, Held innermost) {
    List<Node> values = new ArrayList<>(Arrays.asList(deopt.inputs));
    for (Held held = innermost; held != null; held = held.outer) {
      if (!held.isElided) continue;
      if (!values.contains(held.object)) values.add(held.object);
      values.add(graph.deoptValue(new DeoptValue.Lock(values.indexOf(held.object))));
    }
    deopt.inputs = values.toArray(new Node[0]);
  }
}
