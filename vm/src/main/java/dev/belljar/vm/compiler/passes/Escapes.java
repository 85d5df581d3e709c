package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Partial escape analysis for one small allocation. The object is <em>virtual</em> for as long as
 * nothing but loads, stores, comparisons and frame states sees it. Where it first escapes on a
 * path, it is to be materialised, and all that follows on that path uses the real object.
 *
 * @param users the blocks that use the object, starting with the one that allocates it
 * @param materialized for each block that the object enters as a real one, the block where it
 *     escapes
 */
record Escapes(Node object, List<BasicBlock> users, Map<BasicBlock, BasicBlock> materialized) {
  private static final int MAX_SIZE = 96;

  /** Each place costs the code of a whole allocation. */
  private static final int MAX_PLACES = 3;

  static boolean isSmallAllocation(Node node) {
    return node.op == Op.BOX
        || (node.onlyAllocates()
            && (node.op == Op.NEW_ARRAY || node.subject(VmClass.class).instanceSize() <= MAX_SIZE));
  }

  /** Returns null if the object is better allocated where it stands. */
  static @Nullable Escapes analyze(
      Node object, List<BasicBlock> users, Liveness liveness, Dominators dominators) {
    if (!storesFit(object, users)
        || (liveness.reachesHandler(object) && !isFinishedAtOnce(object, users, liveness)))
      return null;
    Escapes escapes = new Escapes(object, users, new HashMap<>());
    Set<BasicBlock> places = new HashSet<>();
    for (BasicBlock block : users) {
      int first = escapes.materialized.containsKey(block) ? -1 : firstIn(block, object);
      if (first < 0) continue;
      // An allocation may throw, so in a try block it needs a landing pad to borrow.
      boolean mayAllocate = !block.touchesTry || block.nodes.get(first).landingPad != null;
      if (block == users.getFirst()
          || !mayAllocate
          || !escapes.claimRest(block, liveness, dominators)) return null;
      places.add(block);
    }
    boolean pays = places.isEmpty() || escapes.diesVirtual(users.getFirst(), places, liveness);
    return pays && places.size() <= MAX_PLACES ? escapes : null;
  }

  /**
   * Whether the object never escapes, and has its last values before anything throws to a handler
   * that needs it. A landing pad has no phis, so it could not tell one thrower's values from
   * another's.
   */
  private static boolean isFinishedAtOnce(Node object, List<BasicBlock> users, Liveness liveness) {
    boolean isFinished = false;
    for (BasicBlock block : users) {
      if (firstIn(block, object) >= 0) return false;
      for (Node node : block.nodes) {
        if (isFinished && stores(node, object)) return false;
        isFinished |= node.landingPad != null && liveness.atStart(node.landingPad).get(object.id);
      }
      isFinished = true;
    }
    return true;
  }

  /** A path that a type check rules out may store as if the object were of another class. */
  private static boolean storesFit(Node object, List<BasicBlock> users) {
    for (BasicBlock block : users)
      for (Node node : block.nodes)
        if (stores(node, object) && !fits(node, object.subject(VmClass.class))) return false;
    return true;
  }

  static boolean fits(Node store, VmClass type) {
    return store.type == null || type.isSubtypeOf(store.type);
  }

  /** Returns false if the real object would meet the virtual one again. */
  private boolean claimRest(BasicBlock place, Liveness liveness, Dominators dominators) {
    Deque<BasicBlock> pending = new ArrayDeque<>(place.successors);
    for (BasicBlock block = pending.poll(); block != null; block = pending.poll()) {
      if (!liveness.atStart(block).get(object.id)) continue;
      if (block == place || !dominators.dominates(place, block)) return false;
      if (materialized.put(block, place) == null) pending.addAll(block.successors);
    }
    return true;
  }

  /** Whether some path that is not cold never needs the object. */
  private boolean diesVirtual(BasicBlock home, Set<BasicBlock> places, Liveness liveness) {
    Set<BasicBlock> seen = new HashSet<>(places);
    Deque<BasicBlock> pending = new ArrayDeque<>(List.of(home));
    for (BasicBlock block = pending.poll(); block != null; block = pending.poll()) {
      if (block.last().op == Op.RETURN) return true;
      for (BasicBlock next : block.successors) {
        if (next.cold) continue;
        if (!liveness.atStart(next).get(object.id)) return true;
        if (seen.add(next)) pending.add(next);
      }
    }
    return false;
  }

  /** The index of the first node of a block through which the object escapes, or -1. */
  static int firstIn(BasicBlock block, Node object) {
    for (int i = 0; i < block.nodes.size(); i++)
      if (escapesThrough(block.nodes.get(i), object)) return i;
    return block.outgoingValues().contains(object) ? block.nodes.size() - 1 : -1;
  }

  static boolean escapesThrough(Node user, Node object) {
    for (int i = compares(user, object) ? 2 : accesses(user, object) ? 1 : 0;
        i < user.operands();
        i++) if (user.inputs[i] == object) return true;
    return false;
  }

  /** Whether the node compares the object's identity in a way that needs no real object. */
  static boolean compares(Node node, Node object) {
    if (node.op != Op.BRANCH && node.op != Op.CHECK) return false;
    return (node.inputs[0] == object) != (node.inputs[1] == object);
  }

  /**
   * Whether the node loads or stores a field, or an element with a constant index, of the object.
   */
  static boolean accesses(Node node, Node object) {
    if (node.op == Op.LOAD || node.op == Op.STORE)
      return node.inputs[0] == object
          && (node.isClassIdOf(object)
              || (object.op != Op.NEW_ARRAY
                  && !node.isHeaderLoad
                  && node.number >= Layout.FIRST_FIELD
                  && (object.op != Op.BOX || node.op == Op.LOAD)));
    return (node.op == Op.LOAD_ELEMENT || node.op == Op.STORE_ELEMENT)
        && node.inputs[0] == object
        && object.op == Op.NEW_ARRAY
        && node.inputs[1].isConstant()
        && Condition.BELOW.holds((int) node.inputs[1].number, (int) object.inputs[0].number)
        && node.stored.size() == object.subject(VmClass.class).component().kind().size();
  }

  static boolean stores(Node node, Node object) {
    return node.kind == Kind.VOID && accesses(node, object);
  }
}
