package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.ControlFlow;
import dev.belljar.vm.bytecode.ControlFlow.BytecodeBlock;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.compiler.ir.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * A short loop with constant bounds, which is parsed once for each iteration. Its indices are then
 * constants, so its checks fold and its small arrays need not be allocated.
 *
 * @param blocks the loop's blocks in parsing order, the header first
 * @param iterations an estimate. If the loop goes on, the rest of it is compiled as a loop
 */
record Unrolling(List<BytecodeBlock> blocks, long iterations) {
  private static final int MAX_ITERATIONS = 8;

  /** The most instructions of all iterations together. */
  private static final int MAX_SIZE = 128;

  /** A call counts as so many instructions, since it may be inlined. */
  private static final int CALL_SIZE = 16;

  /** Returns null if the loop at the frame's cursor should stay one. */
  static @Nullable Unrolling of(Activation frame, BytecodeBlock header, ControlFlow.Order order) {
    GraphBuilder builder = frame.parser.builder;
    if (!order.reducible()
        || builder.isCold()
        || builder.size() > frame.parser.request.nodeBudget()) return null;
    long iterations = iterations(frame, header);
    if (iterations < 0 || iterations > MAX_ITERATIONS) return null;

    List<BytecodeBlock> blocks = new ArrayList<>();
    BitSet members = Objects.requireNonNull(order.loops().get(header)).blocks();
    int size = 0;
    for (BytecodeBlock block : order.blocks()) {
      if (!members.get(block.index)) continue;
      if (block.isHandler || (block != header && order.loops().containsKey(block))) return null;
      blocks.add(block);
      for (int pc = block.start; pc < block.end; pc++)
        if (!Metering.handles(frame.body.opcode(pc)))
          size += Instruction.isInvoke(frame.body.opcode(pc)) ? CALL_SIZE : 1;
    }
    return size * iterations <= MAX_SIZE ? new Unrolling(blocks, iterations) : null;
  }

  /** For a header that only tests {@code i < n} or {@code i <= n}. Otherwise it is negative. */
  private static long iterations(Activation frame, BytecodeBlock header) {
    int test = frame.body.opcode(header.end - 1);
    if ((test != Opcodes.IF_ICMPGE && test != Opcodes.IF_ICMPGT) || header.end - header.start < 3)
      return -1;
    Node first = operand(frame, header.start, header.start + 1);
    Node limit = operand(frame, header.start + 1, header.end - 1);
    if (first == null || limit == null || !first.isConstant() || !limit.isConstant()) return -1;
    return limit.number - first.number + (test == Opcodes.IF_ICMPGT ? 1 : 0);
  }

  /**
   * What some instructions push, if it is a constant, a local, or the length of a local's array.
   */
  private static @Nullable Node operand(Activation frame, int start, int end) {
    MethodBody body = frame.body;
    int instruction = body.instruction(start);
    int opcode = Instruction.opcode(instruction);
    if (end == start + 2
        && opcode == Opcodes.ALOAD
        && body.opcode(start + 1) == Opcodes.ARRAYLENGTH)
      return frame.parser.accesses.knownLength(frame.local(Instruction.index(instruction)));
    if (end != start + 1) return null;
    if (opcode == Opcodes.ILOAD) return frame.local(Instruction.index(instruction));
    return opcode == Opcodes.SIPUSH
        ? frame.parser.builder.intConstant(Instruction.operand(instruction))
        : null;
  }
}
