package dev.belljar.vm.compiler.passes;

import static org.objectweb.asm.Opcodes.LSUB;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.FuelCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the nodes that count fuel and stack room to as little work as gives the same count.
 *
 * <p>Prices are summed into a constant <em>debt</em> along each path. It is paid where the count
 * could be read, and a deoptimisation or a slow path pays its own. Where paths with different debts
 * meet, as at a loop's header, the fuel becomes an SSA value until the next call. So the host keeps
 * it in a register, and the arms of a branch store nothing.
 *
 * <p>A checkpoint tests for all that the graph could spend without a call or a back edge, which
 * covers the checkpoints up to there. If that test fails early, the interpreter finds the exact
 * place.
 */
public final class FuelLowering {
  private static final HostMethod PAY = method("pay");
  private static final HostMethod FUEL = method("fuel");
  private static final HostMethod SET_FUEL = method("setFuel");
  private static final HostMethod SUFFICES = method("suffices");
  private static final HostMethod STACK_ROOM = method("stackRoom");
  private static final HostMethod SET_STACK_ROOM = method("setStackRoom");

  private final Graph graph;

  /** By the index of the block. */
  private final @Nullable Path[] entries;

  private final @Nullable Path[] exits;
  private final int allFuel;
  private int allRoom;

  /** Calls give back the room that they take, so a test on entry holds throughout. */
  private boolean hasRoom;

  /** What is known at one point. */
  private static final class Path {
    /** The fuel that is left before the debt, or null if only the thread has it. */
    @Nullable Node left;

    /** Whether the thread has yet to be given {@link #left}. */
    boolean isAhead;

    int fuel;
    int room;
    boolean isCovered;

    Path copy() {
      Path copy = new Path();
      copy.left = left;
      copy.isAhead = isAhead;
      copy.fuel = fuel;
      copy.room = room;
      copy.isCovered = isCovered;
      return copy;
    }
  }

  private FuelLowering(Graph graph) {
    this.graph = graph;
    entries = new Path[graph.blocks().size()];
    exits = new Path[entries.length];
    allFuel = priceOf(graph.blocks());
    for (BasicBlock block : graph.blocks())
      for (Node node : block.nodes)
        if (node.op == Op.SPEND) allRoom += Math.max(0, (int) node.inputs[1].number);
  }

  private static HostMethod method(String name) {
    return HostMethod.of(FuelCalls.class, name);
  }

  /** The most that a path through these blocks can cost, unless it passes one twice. */
  static int priceOf(List<BasicBlock> blocks) {
    int price = 0;
    for (BasicBlock block : blocks)
      for (Node node : block.nodes)
        if (node.op == Op.SPEND) price += Math.max(0, (int) node.inputs[0].number);
    return price;
  }

  public static void run(Graph graph) {
    FuelLowering pass = new FuelLowering(graph);
    for (BasicBlock block : graph.blocks()) pass.lower(block);
    for (BasicBlock block : graph.blocks())
      for (BasicBlock source : block.predecessors) pass.reconcile(source, block);
    graph.applyReplacements();
    DeadCodeElimination.run(graph);
  }

  private void lower(BasicBlock block) {
    Path entry = enter(block);
    entries[block.index] = entry;
    Path path = entry.copy();
    List<Node> nodes = block.nodes;
    block.nodes = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      Appender code = new Appender(graph, block, block.nodes.size());
      switch (node.op) {
        case SPEND -> {
          path.fuel += (int) node.inputs[0].number;
          path.room += (int) node.inputs[1].number;
        }
        case CHECKPOINT -> node.replacement = test(path, node.inputs[0], code);
        case STACK_ROOM -> node.replacement = code.call(STACK_ROOM, constant(path.room));
        case SET_STACK_ROOM -> {
          code.call(SET_STACK_ROOM, node.inputs[0]);
          path.room = 0;
        }
        case GUARD, DEOPTIMIZE -> lowerExit(path, node, code);
        default -> {
          prepareFor(node, path, code);
          code.add(node);
        }
      }
    }
    exits[block.index] = path;
  }

  /** Takes the debt of the first usual path into the block. The others make up the difference. */
  private Path enter(BasicBlock block) {
    Path first = null;
    boolean differ = false;
    boolean isCovered = true;
    for (BasicBlock source : block.predecessors) {
      Path path = exits[source.index];
      isCovered &= path != null && path.isCovered;
      differ |= path == null;
      if (path == null || (source.cold && hasUsualPathInto(block))) continue;
      if (first == null) first = path;
      differ |= path.left != first.left || path.fuel != first.fuel;
    }
    if (first == null) return new Path();
    Path entry = first.copy();
    entry.isCovered = isCovered;
    if (block.predecessors.size() > 1 && (differ || first.left != null)) {
      entry.left = graph.create(Op.PHI, Kind.LONG, new Node[block.predecessors.size()]);
      entry.isAhead = true;
      block.phis.add(entry.left);
    }
    return entry;
  }

  private static boolean hasUsualPathInto(BasicBlock block) {
    for (BasicBlock source : block.predecessors)
      if (!source.cold && source.index < block.index) return true;
    return false;
  }

  /** Makes the end of a path into a merge agree with what the merge takes for granted. */
  private void reconcile(BasicBlock source, BasicBlock merge) {
    if (merge.predecessors.size() == 1) return;
    Path path = Objects.requireNonNull(exits[source.index]);
    Path agreed = Objects.requireNonNull(entries[merge.index]);
    Appender code = new Appender(graph, source);
    path.fuel -= agreed.fuel;
    path.room -= agreed.room;
    if (agreed.left != null) {
      agreed.left.inputs[merge.predecessors.indexOf(source)] = fuelAt(path, code);
      path.left = null;
      path.fuel = 0;
    }
    pay(path, code);
  }

  private Node test(Path path, Node reserve, Appender code) {
    if (path.isCovered && reserve.isZero()) return constant(1);
    Node left = code.compute(LSUB, path.left != null ? path.left : code.call(FUEL), reserve);
    int room = hasRoom || allRoom == 0 ? 0 : Math.max(1, path.room + allRoom);
    hasRoom |= code.block == graph.entry;
    path.isCovered = true;
    return code.call(SUFFICES, left, constant(path.fuel + allFuel), constant(room));
  }

  private void lowerExit(Path path, Node node, Appender code) {
    DeoptPoint deopt = node.subject(DeoptPoint.class);
    if (node.isCheckpointGuard() && node.inputs[0].current().isConstant()) return;
    store(path, code);
    node.subject = deopt.owing(path.fuel, path.room);
    code.add(node);
  }

  private void prepareFor(Node node, Path path, Appender code) {
    if (node.op.effect() == Op.Effect.CALLS
        || node.touchesCount
        || node.op == Op.RETURN
        || node.op == Op.THROW) {
      pay(path, code);
    } else if (node.op.isSafepoint()) {
      store(path, code);
      // A poll that ends the isolate leaves the count a little short, which nobody can tell.
      if (node.op == Op.POLL) return;
      node.fuelOwed = path.fuel;
      node.roomOwed = path.room;
    }
    if (node.op.effect() == Op.Effect.CALLS || node.touchesCount || node.op == Op.OR_ELSE) {
      path.left = null;
      path.isCovered = false;
    }
  }

  private void store(Path path, Appender code) {
    if (path.left != null && path.isAhead) code.call(SET_FUEL, path.left);
    path.isAhead = false;
  }

  private void pay(Path path, Appender code) {
    if (path.left != null) {
      code.call(SET_FUEL, fuelAt(path, code));
      path.left = null;
      path.fuel = 0;
    }
    if (path.fuel != 0 || path.room != 0) code.call(PAY, constant(path.fuel), constant(path.room));
    path.fuel = path.room = 0;
  }

  private static Node fuelAt(Path path, Appender code) {
    Node left = path.left != null ? path.left : code.call(FUEL);
    return code.compute(LSUB, left, code.constant(path.fuel));
  }

  private Node constant(int value) {
    return graph.constant(Kind.INT, value);
  }
}
