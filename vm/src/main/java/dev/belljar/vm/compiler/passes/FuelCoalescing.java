package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.FuelCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lowers {@link Op#SPEND} and {@link Op#CHECKPOINT} to as little work as gives the same count.
 *
 * <p>Prices are summed into a <em>debt</em> along each path. It is paid where the count could be
 * read, and a deoptimisation pays its own. A checkpoint tests for all that the graph could spend
 * without a call or a back edge, which covers the checkpoints up to there. If that test fails
 * early, the interpreter finds the exact place.
 */
public final class FuelCoalescing {
  private static final HostMethod PAY = HostMethod.of(FuelCalls.class, "pay");
  private static final HostMethod HAS_MORE_THAN = HostMethod.of(FuelCalls.class, "hasMoreThan");

  private final Graph graph;
  private final Map<BasicBlock, Path> entries = new HashMap<>();
  private int allFuel;
  private int allRoom;

  /** What is known at one point. */
  private static final class Path {
    int fuel;
    int room;

    /**
     * The part of the debt that belongs to the last checkpoint, which its deoptimisation repeats.
     */
    int checkpointFuel;

    int checkpointRoom;
    boolean isCovered;

    Path copy() {
      Path copy = new Path();
      copy.fuel = fuel;
      copy.room = room;
      copy.checkpointFuel = checkpointFuel;
      copy.checkpointRoom = checkpointRoom;
      copy.isCovered = isCovered;
      return copy;
    }
  }

  private FuelCoalescing(Graph graph) {
    this.graph = graph;
  }

  public static void run(Graph graph) {
    FuelCoalescing pass = new FuelCoalescing(graph);
    for (BasicBlock block : graph.blocks()) {
      for (Node node : block.nodes) {
        if (node.op != Op.SPEND && node.op != Op.CHECKPOINT) continue;
        pass.allFuel += (int) node.inputs[0].number;
        pass.allRoom += Math.max(0, (int) node.inputs[1].number);
      }
    }
    for (BasicBlock block : graph.blocks()) pass.lower(block);
    graph.applyReplacements();
    DeadCodeElimination.run(graph);
  }

  private void lower(BasicBlock block) {
    Path path = entries.computeIfAbsent(block, _ -> new Path()).copy();
    for (BasicBlock each : block.predecessors) path.isCovered &= each.index < block.index;
    List<Node> lowered = new ArrayList<>();
    for (Node node : block.nodes) {
      switch (node.op) {
        case SPEND -> owe(path, node);
        case CHECKPOINT -> lowerCheckpoint(path, node, lowered);
        case GUARD, DEOPTIMIZE -> lowerExit(path, node, lowered);
        default -> {
          if (mayReadCount(node)) pay(path, 0, lowered);
          path.isCovered &= !maySpend(node);
          if (node.op.endsBlock()) leave(block, path, lowered);
          lowered.add(node);
        }
      }
    }
    block.nodes = lowered;
  }

  private static void owe(Path path, Node node) {
    path.fuel += (int) node.inputs[0].number;
    path.room += (int) node.inputs[1].number;
  }

  private void lowerCheckpoint(Path path, Node node, List<Node> lowered) {
    node.replacement =
        path.isCovered
            ? constant(1)
            : call(HAS_MORE_THAN, lowered, path.fuel + allFuel, path.room + allRoom);
    path.isCovered = true;
    path.checkpointFuel = (int) node.inputs[0].number;
    path.checkpointRoom = (int) node.inputs[1].number;
    owe(path, node);
  }

  private static void lowerExit(Path path, Node node, List<Node> lowered) {
    DeoptPoint deopt = node.subject(DeoptPoint.class);
    boolean isCheckpoint = deopt.reason() == DeoptPoint.Reason.CHECKPOINT;
    if (isCheckpoint && node.op == Op.GUARD && node.inputs[0].current().isConstant()) return;
    node.subject =
        deopt.owing(
            path.fuel - (isCheckpoint ? path.checkpointFuel : 0),
            path.room - (isCheckpoint ? path.checkpointRoom : 0));
    lowered.add(node);
  }

  private static boolean mayReadCount(Node node) {
    return (node.op.isSafepoint() && node.op != Op.POLL)
        || node.op == Op.RETURN
        || node.op == Op.THROW
        || (node.op == Op.HOST_CALL && (node.writes == Node.Writes.ANYTHING || node.touchesCount));
  }

  private static boolean maySpend(Node node) {
    return node.op.effect() == Op.Effect.CALLS
        || node.op == Op.OR_ELSE
        || (node.op == Op.HOST_CALL && mayReadCount(node));
  }

  /** All paths into a merge owe no fuel, and as much room as the first. */
  private void leave(BasicBlock block, Path path, List<Node> lowered) {
    for (BasicBlock next : block.successors) {
      Path agreed = entries.get(next);
      if (next.predecessors.size() > 1)
        pay(path, agreed == null ? path.room : agreed.room, lowered);
      if (agreed == null) entries.put(next, path.copy());
      else agreed.isCovered &= path.isCovered;
    }
  }

  private void pay(Path path, int roomStillOwed, List<Node> lowered) {
    if (path.fuel != 0 || path.room != roomStillOwed)
      call(PAY, lowered, path.fuel, path.room - roomStillOwed);
    path.fuel = 0;
    path.room = roomStillOwed;
  }

  private Node call(HostMethod method, List<Node> lowered, int fuel, int room) {
    Node node = graph.create(Op.HOST_CALL, method.result(), constant(fuel), constant(room));
    node.subject = method;
    node.writes = Node.Writes.NOTHING;
    lowered.add(node);
    return node;
  }

  private Node constant(int value) {
    return graph.constant(Kind.INT, value);
  }
}
