package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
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

/** The shape of a method's bytecode: its blocks and loops, and the locals live in each. */
public final class ControlFlow {
  /** A basic block of bytecode. */
  static final class Span {
    final int index;
    final int start;
    int end;
    final List<Span> successors = new ArrayList<>(2);
    final List<Handler> handlers = new ArrayList<>(0);
    final List<Span> predecessors = new ArrayList<>(2);
    final BitSet live = new BitSet();
    final BitSet assigned = new BitSet();

    /** The locals that its handlers read. */
    final BitSet liveInHandlers = new BitSet();

    boolean isHandler;

    Span(int index, int start) {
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
  record Order(List<Span> spans, Map<Span, Cycle> loops, boolean reducible) {}

  /** A loop: the indices of its blocks, and the locals that change in it. */
  record Cycle(BitSet spans, BitSet assigned) {}

  private final MethodBody body;
  private final List<Span> spans = new ArrayList<>();
  private final Span[] spanOfPc;
  private final Order fromStart;

  public ControlFlow(MethodBody body) {
    this.body = body;
    this.spanOfPc = new Span[body.length()];
    BitSet starts = body.blockStarts();
    for (int pc = 0; pc < body.length(); pc++) {
      if (starts.get(pc)) spans.add(new Span(spans.size(), pc));
      spanOfPc[pc] = spans.getLast();
      spans.getLast().end = pc + 1;
    }
    for (Span span : spans) connect(span);
    solve();
    this.fromStart = order(spans.getFirst());
  }

  private void connect(Span span) {
    Set<Span> next = new LinkedHashSet<>();
    body.forEachSuccessor(
        span.end - 1,
        pc -> {
          if (pc < spanOfPc.length) next.add(spanOfPc[pc]);
        });
    for (Handler handler : body.handlers()) {
      if (!handler.covers(span.start)) continue;
      span.handlers.add(handler);
      spanOfPc[handler.target()].isHandler = true;
      next.add(spanOfPc[handler.target()]);
    }
    span.successors.addAll(next);
    for (Span successor : next) successor.predecessors.add(span);

    for (int pc = span.start; pc < span.end; pc++) {
      if (Instruction.isStore(body.opcode(pc)) || body.opcode(pc) == Opcodes.IINC)
        span.assigned.set(Instruction.index(body.instruction(pc)));
    }
  }

  private void solve() {
    BitSet pending = new BitSet();
    pending.set(0, spans.size());
    for (int index = spans.size() - 1; index >= 0; index = pending.length() - 1) {
      pending.clear(index);
      Span span = spans.get(index);

      for (Handler handler : span.handlers) span.liveInHandlers.or(spanOfPc[handler.target()].live);
      BitSet live = liveBefore(span.start);
      if (live.equals(span.live)) continue;
      span.live.or(live);
      for (Span predecessor : span.predecessors) pending.set(predecessor.index);
    }
  }

  Span spanAt(int pc) {
    return spanOfPc[pc];
  }

  BitSet liveBefore(int pc) {
    Span span = spanOfPc[pc];
    BitSet live = new BitSet();
    for (Span successor : span.successors) live.or(successor.live);
    for (int at = span.end - 1; at >= pc; at--) {
      int opcode = body.opcode(at);
      if (Instruction.isStore(opcode)) live.clear(Instruction.index(body.instruction(at)));
      else if (Instruction.isLoad(opcode) || opcode == Opcodes.IINC)
        live.set(Instruction.index(body.instruction(at)));
    }
    live.or(span.liveInHandlers);
    return live;
  }

  Order orderFrom(int pc) {
    return pc == 0 ? fromStart : order(spanOfPc[pc]);
  }

  private Order order(Span entry) {
    List<Span> order = new ArrayList<>();
    int[] visited = new int[spans.size()]; // One more than the successors tried so far.
    Deque<Span> path = new ArrayDeque<>(List.of(entry));
    visited[entry.index] = 1;
    while (!path.isEmpty()) {
      Span span = path.getFirst();
      int tried = visited[span.index]++ - 1;
      if (tried == span.successors.size()) {
        order.add(path.pop());
      } else {
        // Last first, so that the order follows the source where it can.
        Span next = span.successors.get(span.successors.size() - 1 - tried);
        if (visited[next.index] == 0) {
          visited[next.index] = 1;
          path.push(next);
        }
      }
    }
    Collections.reverse(order);
    int[] rank = new int[spans.size()];
    Arrays.fill(rank, -1);
    for (int i = 0; i < order.size(); i++) rank[order.get(i).index] = i;
    Map<Span, Cycle> loops = new HashMap<>();
    boolean reducible = true;
    for (Span header : order) reducible &= findLoop(header, rank, loops);
    return new Order(order, loops, reducible);
  }

  /** Returns false if the loop, should there be one, has another entry. */
  private static boolean findLoop(Span header, int[] rank, Map<Span, Cycle> loops) {
    Deque<Span> pending = new ArrayDeque<>(2);
    for (Span source : header.predecessors)
      if (rank[source.index] >= rank[header.index]) pending.add(source);
    if (pending.isEmpty()) return true;
    BitSet assigned = (BitSet) header.assigned.clone();
    BitSet seen = new BitSet();
    loops.put(header, new Cycle(seen, assigned));
    seen.set(header.index);
    for (Span span = pending.poll(); span != null; span = pending.poll()) {
      if (rank[span.index] < 0 || seen.get(span.index)) continue;
      if (rank[span.index] < rank[header.index]) return false;
      seen.set(span.index);
      assigned.or(span.assigned);
      pending.addAll(span.predecessors);
    }
    return true;
  }
}
