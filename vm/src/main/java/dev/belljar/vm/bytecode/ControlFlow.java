package dev.belljar.vm.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * The control flow graph of a method's bytecode: its blocks and loops, and the locals live in each.
 */
public final class ControlFlow {
  /** A basic block of bytecode. */
  public static final class BytecodeBlock {
    public final int index;
    public final int start;
    public int end;
    public final List<BytecodeBlock> successors = new ArrayList<>(2);
    public final List<Handler> handlers = new ArrayList<>(0);
    public final List<BytecodeBlock> predecessors = new ArrayList<>(2);
    public final BitSet live = new BitSet();
    public final BitSet assigned = new BitSet();

    /** The locals that its handlers read. */
    public final BitSet liveInHandlers = new BitSet();

    public boolean isHandler;

    BytecodeBlock(int index, int start) {
      this.index = index;
      this.start = start;
    }
  }

  /**
   * The blocks that can be reached from one entry, in reverse postorder.
   *
   * @param loops by their headers
   * @param reducible false if some loop can be entered other than through its header
   */
  public record Order(
      List<BytecodeBlock> blocks, Map<BytecodeBlock, BytecodeLoop> loops, boolean reducible) {}

  /** A loop: the indices of its blocks, and the locals that change in it. */
  public record BytecodeLoop(BitSet blocks, BitSet assigned) {}

  private final MethodBody body;
  private final List<BytecodeBlock> blocks = new ArrayList<>();
  private final BytecodeBlock[] blockOfPc;
  private final Order fromStart;

  ControlFlow(MethodBody body) {
    this.body = body;
    this.blockOfPc = new BytecodeBlock[body.length()];
    BitSet starts = body.blockStarts();
    for (int pc = 0; pc < body.length(); pc++) {
      if (starts.get(pc)) blocks.add(new BytecodeBlock(blocks.size(), pc));
      blockOfPc[pc] = blocks.getLast();
      blocks.getLast().end = pc + 1;
    }
    for (BytecodeBlock block : blocks) connect(block);
    solve();
    this.fromStart = order(blocks.getFirst());
  }

  private void connect(BytecodeBlock block) {
    Set<BytecodeBlock> next = new LinkedHashSet<>();
    body.forEachSuccessor(
        block.end - 1,
        pc -> {
          if (pc < blockOfPc.length) next.add(blockOfPc[pc]);
        });
    for (Handler handler : body.handlers()) {
      if (!handler.covers(block.start)) continue;
      block.handlers.add(handler);
      blockOfPc[handler.target()].isHandler = true;
      next.add(blockOfPc[handler.target()]);
    }
    block.successors.addAll(next);
    for (BytecodeBlock successor : next) successor.predecessors.add(block);

    for (int pc = block.start; pc < block.end; pc++) {
      if (Instruction.isStore(body.opcode(pc)) || body.opcode(pc) == Opcodes.IINC)
        block.assigned.set(Instruction.index(body.instruction(pc)));
    }
  }

  private void solve() {
    BitSet pending = new BitSet();
    pending.set(0, blocks.size());
    for (int index = blocks.size() - 1; index >= 0; index = pending.length() - 1) {
      pending.clear(index);
      BytecodeBlock block = blocks.get(index);

      for (Handler handler : block.handlers)
        block.liveInHandlers.or(blockOfPc[handler.target()].live);
      BitSet live = liveBefore(block.start);
      if (live.equals(block.live)) continue;
      block.live.or(live);
      for (BytecodeBlock predecessor : block.predecessors) pending.set(predecessor.index);
    }
  }

  public BytecodeBlock blockAt(int pc) {
    return blockOfPc[pc];
  }

  public BitSet liveBefore(int pc) {
    BytecodeBlock block = blockOfPc[pc];
    BitSet live = new BitSet();
    if (body.keepsAllLocals() && body.states().isReachable(pc)) {
      Kind[] kinds = body.states().kindsBefore(pc);
      for (int local = 0; local < body.maxLocals(); local++)
        live.set(local, kinds[local] != Kind.VOID);
      return live;
    }
    for (BytecodeBlock successor : block.successors) live.or(successor.live);
    for (int at = block.end - 1; at >= pc; at--) {
      int opcode = body.opcode(at);
      if (Instruction.isStore(opcode)) live.clear(Instruction.index(body.instruction(at)));
      else if (Instruction.isLoad(opcode) || opcode == Opcodes.IINC)
        live.set(Instruction.index(body.instruction(at)));
    }
    live.or(block.liveInHandlers);
    return live;
  }

  public Order orderFrom(int pc) {
    return pc == 0 ? fromStart : order(blockOfPc[pc]);
  }

  private Order order(BytecodeBlock entry) {
    List<BytecodeBlock> order = new ArrayList<>();
    int[] visited =
        new int
            [blocks.size()]; // For each block, one more than the number of successors tried so far.
    Deque<BytecodeBlock> path = new ArrayDeque<>(List.of(entry));
    visited[entry.index] = 1;
    while (!path.isEmpty()) {
      BytecodeBlock block = path.getFirst();
      int tried = visited[block.index]++ - 1;
      if (tried == block.successors.size()) {
        order.add(path.pop());
      } else {
        // The last successor is tried first, so that the order follows the source where it can.
        BytecodeBlock next = block.successors.get(block.successors.size() - 1 - tried);
        if (visited[next.index] == 0) {
          visited[next.index] = 1;
          path.push(next);
        }
      }
    }
    Collections.reverse(order);
    int[] rank = new int[blocks.size()];
    Arrays.fill(rank, -1);
    for (int i = 0; i < order.size(); i++) rank[order.get(i).index] = i;
    Map<BytecodeBlock, BytecodeLoop> loops = new HashMap<>();
    boolean reducible = true;
    for (BytecodeBlock header : order) reducible &= findLoop(header, rank, loops);
    return new Order(order, loops, reducible);
  }

  /** Returns false if the loop, should there be one, has another entry. */
  private static boolean findLoop(
      BytecodeBlock header, int[] rank, Map<BytecodeBlock, BytecodeLoop> loops) {
    Deque<BytecodeBlock> pending = new ArrayDeque<>(2);
    for (BytecodeBlock source : header.predecessors)
      if (rank[source.index] >= rank[header.index]) pending.add(source);
    if (pending.isEmpty()) return true;
    BitSet assigned = (BitSet) header.assigned.clone();
    BitSet seen = new BitSet();
    loops.put(header, new BytecodeLoop(seen, assigned));
    seen.set(header.index);
    for (BytecodeBlock block = pending.poll(); block != null; block = pending.poll()) {
      if (rank[block.index] < 0 || seen.get(block.index)) continue;
      if (rank[block.index] < rank[header.index]) return false;
      seen.set(block.index);
      assigned.or(block.assigned);
      pending.addAll(block.predecessors);
    }
    return true;
  }
}
