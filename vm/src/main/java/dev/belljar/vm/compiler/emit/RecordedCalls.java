package dev.belljar.vm.compiler.emit;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.DeoptTable;
import dev.belljar.vm.stack.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets a debugger read a compiled frame during a call. The guard behind each call names all values
 * of the frame's activations. The references among them are spilled anyway, so the call only has to
 * record the numbers.
 */
final class RecordedCalls {
  private final Map<Node, Node> guards = new HashMap<>();
  private final Map<Node, List<Node>> numbersByGuard = new HashMap<>();
  private int mostNumbers;

  RecordedCalls(Graph graph) {
    for (BasicBlock block : graph.blocks()) {
      Node call = null;
      for (Node node : block.nodes) {
        if (node.op.isSafepoint()) call = node.op.effect() == Op.Effect.CALLS ? node : null;
        if (call == null || !node.isDebugGuard()) continue;
        guards.put(call, node);
        numbersByGuard.put(node, numbersOf(call));
        mostNumbers = Math.max(mostNumbers, numbersOf(call).size());
        call = null;
      }
    }
  }

  /** The bytes that the frame needs for the numbers. */
  int size() {
    return mostNumbers * Long.BYTES;
  }

  private List<Node> numbersOf(Node call) {
    List<Node> numbers = new ArrayList<>();
    Node guard = guards.get(call);
    if (guard == null) return numbers;
    for (int i = guard.operands(); i < guard.inputs.length; i++) {
      Node value = guard.inputs[i];
      if (value != call && value.isVariable() && !value.isMovable() && !numbers.contains(value))
        numbers.add(value);
    }
    return numbers;
  }

  void emit(Node call, MemoryEmitter memory) {
    List<Node> numbers = numbersOf(call);
    for (int i = 0; i < numbers.size(); i++) memory.writeBits(offsetOf(i), numbers.get(i));
  }

  private static int offsetOf(int index) {
    return -Frames.MARKER_SIZE - (index + 1) * Long.BYTES;
  }

  /**
   * Null unless the call before this guard has recorded the value, which the host may then drop.
   */
  @Nullable DeoptValue sourceOf(Node value, Node guard) {
    int index = numbersByGuard.getOrDefault(guard, List.of()).indexOf(value);
    return index < 0 ? null : new DeoptValue.Recorded(offsetOf(index));
  }

  /** Where the values are. The call's own result has the kind {@code VOID}. */
  DeoptTable.@Nullable Entry describe(Node call, HostLocals locals) {
    Node guard = guards.get(call);
    if (guard == null) return null;
    DeoptValue[] sources = new DeoptValue[guard.inputs.length - guard.operands()];
    Kind[] kinds = new Kind[sources.length];
    for (int i = 0; i < sources.length; i++) {
      Node value = guard.inputs[guard.operands() + i];
      kinds[i] = value == call ? Kind.VOID : value.kind;
      if (value == call) sources[i] = new DeoptValue.Constant(0);
      else if (value.isConstant()) sources[i] = new DeoptValue.Constant(value.number);
      else if (value.op == Op.DEOPT_VALUE) sources[i] = value.subject(DeoptValue.class);
      else if (value.isMovable()) sources[i] = new DeoptValue.Spilled(locals.offsetOf(value));
      else sources[i] = Objects.requireNonNull(sourceOf(value, guard));
    }
    return new DeoptTable.Entry(guard.subject(DeoptPoint.class), sources, kinds);
  }
}
