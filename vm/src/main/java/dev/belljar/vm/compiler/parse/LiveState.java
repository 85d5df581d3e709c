package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.compiler.ir.FrameState;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link FrameState} together with the nodes that give its values. */
record LiveState(FrameState frame, List<Node> values) {

  /**
   * Captures an activation's frame.
   *
   * @param slots the frame, with null in each dead slot
   */
  static LiveState of(
      GraphBuilder builder,
      Activation activation,
      @Nullable Node[] slots,
      @Nullable LiveState caller) {
    List<Node> values = caller == null ? new ArrayList<>() : new ArrayList<>(caller.values);
    int first = values.size();
    int[] places = new int[slots.length];
    for (int slot = 0; slot < slots.length; slot++) {
      Node value = slots[slot];
      if (value == null) continue;
      places[values.size() - first] = slot;
      DeoptValue deoptValue = value.isConstant() ? null : rematerialization(builder, value);
      values.add(deoptValue == null ? value : builder.graph.deoptValue(deoptValue));
    }
    Kind[] kinds = new Kind[values.size() - first];
    for (int i = 0; i < kinds.length; i++) kinds[i] = values.get(first + i).kind;
    return new LiveState(
        new FrameState(
            activation.code,
            activation.pc,
            slots.length,
            Arrays.copyOf(places, kinds.length),
            kinds,
            caller == null ? null : caller.frame),
        values);
  }

  /**
   * Says how deoptimisation can find a known object by itself, so that compiled code need not load
   * it.
   */
  private static @Nullable DeoptValue rematerialization(GraphBuilder builder, Node value) {
    if (value.isConstant()) return new DeoptValue.Constant(value.number);
    if (!value.immutable || builder.infoEverywhere(value).object() == 0) return null;
    if (value.op == Op.LOAD_ROOT) return new DeoptValue.Root(value.number);
    DeoptValue object = rematerialization(builder, value.inputs[0]);
    return object == null ? null : new DeoptValue.Field(object, value.offset());
  }

  Node place(GraphBuilder builder, Op op, DeoptPoint.Reason reason) {
    return builder.add(op, Kind.VOID, new DeoptPoint(frame, reason), values.toArray(new Node[0]));
  }
}
