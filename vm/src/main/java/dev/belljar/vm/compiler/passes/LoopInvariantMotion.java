package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Arithmetic;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.LeafCalls;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Loop-invariant code motion for loads, arithmetic and checks. The host cannot do it: there every
 * store may alias every load, and a safepoint poll is a memory barrier. A hoisted check becomes a
 * guard, so that the interpreter throws where the program says.
 *
 * <p>No address leaves the isolate's block and null reads as zeros, so a load may move above its
 * checks. Only a load of a reference needs more care, because the collector must never be shown a
 * number that is no reference.
 */
public final class LoopInvariantMotion {
  private static final HostMethod REFERENCE_OR_NULL =
      HostMethod.of(LeafCalls.class, "referenceOrNull");

  private final Graph graph;
  private final Preheader preheader;
  private final BitSet inside = new BitSet();
  private final List<Node> writers = new ArrayList<>();

  /** The checks and guards that have passed in front of the loop. */
  private final List<Node> passed = new ArrayList<>();

  /** The mirror slots that a guard in front of the loop has found to be set. */
  private final Set<Long> mirrorSlots = new HashSet<>();

  private boolean callsOften;

  /** Whether the block at hand may rest on a link whose guard is only tested inside the loop. */
  private boolean followsLinkGuard;

  private LoopInvariantMotion(Graph graph, Loop loop) {
    this.graph = graph;
    this.preheader = new Preheader(graph, loop);
  }

  public static void run(Graph graph) {
    List<Loop> loops = Loop.findAll(graph);
    if (loops.isEmpty()) return;
    Dominators dominators = new Dominators(graph);
    for (Loop loop : loops.reversed())
      if (loop.hasOneEntry())
        new LoopInvariantMotion(graph, loop).hoist(loop, loop.members(graph), dominators);
  }

  private void hoist(Loop loop, List<BasicBlock> members, Dominators dominators) {
    for (BasicBlock block : members)
      if (preheader.takesGuards() && loop.alwaysPasses(block, dominators))
        block.nodes.removeIf(node -> moveLinkGuard(block, node) || moveClassCheck(node));
    if (!mirrorSlots.isEmpty()) graph.applyReplacements();
    members.forEach(this::survey);
    if (callsOften)
      return; // A value that lives across a call is reloaded anyway, so hoisting gains nothing.
    for (BasicBlock block = preheader.block; block != null; block = dominators.parentOf(block))
      for (Node node : block.nodes) if (isCheck(node)) passed.add(node);
    for (BasicBlock block : members) {
      if (block.cold && !loop.header().cold) continue;
      boolean movesChecks = preheader.takesChecksOf(block, dominators, inside);
      followsLinkGuard = false;
      for (BasicBlock each = block;
          each != null && each != preheader.block;
          each = dominators.parentOf(each))
        for (Node node : each.nodes) followsLinkGuard |= node.testsLinkGuard;
      block.nodes.removeIf(node -> isCheck(node) ? movesChecks && moveCheck(node) : move(node));
    }
  }

  /** A link's guard never stops holding while its code runs, so one test is enough. */
  private boolean moveLinkGuard(BasicBlock block, Node node) {
    if (node.op == Op.GUARD)
      return node.inputs[0].testsLinkGuard && preheader.block.nodes.contains(node.inputs[0]);
    if (!node.testsLinkGuard) return false;
    for (Node guard : block.nodes) {
      if (guard.op != Op.GUARD || guard.inputs[0] != node) continue;
      preheader.add(node);
      preheader.guard(node, guard.condition, guard.inputs[1], DeoptPoint.Reason.LINK_GUARD);
      return true;
    }
    return false;
  }

  /**
   * Replaces a class initialisation check by a guard in front of the loop. Shared code has such
   * checks, and they block all other hoisting, because an initialiser might store anything.
   */
  private boolean moveClassCheck(Node node) {
    if (node.op != Op.OR_ELSE || node.inputs[0].op != Op.LOAD_ROOT) return false;
    Node slot = preheader.add(graph.create(Op.LOAD_ROOT, Kind.REFERENCE));
    slot.number = node.inputs[0].number;
    preheader.guard(slot, Condition.NOT_EQUAL, graph.constant(Kind.REFERENCE, 0));
    mirrorSlots.add(Layout.mirrorSlotBeside(slot.number));
    node.replacement = slot;
    return true;
  }

  private void survey(BasicBlock block) {
    for (Node phi : block.phis) inside.set(phi.id);
    for (Node node : block.nodes) {
      inside.set(node.id);
      if (node.writesMemory()) writers.add(node);
      callsOften |= node.op.effect() == Op.Effect.CALLS && !block.cold;
    }
  }

  private static boolean isCheck(Node node) {
    return node.op == Op.CHECK || node.op == Op.GUARD;
  }

  private boolean moveCheck(Node check) {
    if (inside.get(check.inputs[0].id) || inside.get(check.inputs[1].id)) return false;
    preheader.guard(check.inputs[0], check.condition, check.inputs[1]);
    passed.add(check);
    return true;
  }

  private boolean move(Node node) {
    if (!isInvariant(node)) return false;
    inside.clear(node.id);
    if (node.op == Op.LOAD_ELEMENT && node.kind == Kind.REFERENCE && !isInBounds(node)) {
      node.op = Op.HOST_FUNCTION;
      node.subject = REFERENCE_OR_NULL;
    }
    preheader.add(node);
    return true;
  }

  private boolean isInvariant(Node node) {
    if (node.op == Op.LOAD_ROOT) return node.immutable || mirrorSlots.contains(node.number);
    for (Node input : node.inputs) if (inside.get(input.id)) return false;
    if (node.op == Op.COMPUTE)
      return !Arithmetic.divides((int) node.number)
          || (node.inputs[1].isConstant() && !node.inputs[1].isZero());
    if (node.op == Op.IS_OVERRIDDEN) return true;
    if (node.op == Op.HOST_FUNCTION) return node.immutable;
    if (node.op != Op.LOAD && node.op != Op.LOAD_ELEMENT) return false;
    if (node.isHeaderLoad) return true;
    // Under another link, the place that is read might hold a number.
    if (followsLinkGuard && node.kind == Kind.REFERENCE) return false;
    for (Node writer : writers) {
      // Only the stores of a constructor change a final field.
      boolean counts = !node.immutable || writer.writes == Node.Writes.NOTHING;
      if (counts && writer.mayOverwrite(node)) return false;
    }
    // Above a cast, the object might be of a class that keeps a number in that place.
    return node.kind != Kind.REFERENCE
        || ((node.safeAnywhere || !node.inputs[0].wasCast || hasField(node))
            && node.number < Layout.CLASS_SLOTS);
  }

  private boolean isInBounds(Node access) {
    for (Node check : passed) if (check.isBoundsCheckOf(access)) return true;
    return false;
  }

  /**
   * Whether a hoisted test of the object's class id proves that it has the field that the load
   * reads.
   */
  private boolean hasField(Node load) {
    for (Node check : passed) {
      Node id = check.inputs[0];
      VmClass proved =
          check.inputs[1].isConstant() && check.condition == Condition.EQUAL
              ? check.inputs[1].type
              : null;
      if (proved == null || id.op != Op.LOAD || id.inputs[0] != load.inputs[0]) continue;
      if (load.op == Op.LOAD_ELEMENT)
        return proved.isArray() && proved.component().kind() == Kind.REFERENCE;
      return load.type != null && proved.isSubtypeOf(load.type);
    }
    return false;
  }
}
