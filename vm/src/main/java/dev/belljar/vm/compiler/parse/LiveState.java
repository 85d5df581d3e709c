package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.FrameState;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.ir.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link FrameState} with its values, as an exit takes them. */
record LiveState(FrameState frame, List<Node> values) {

  /**
   * @param slots null where nothing is needed
   */
  static LiveState of(
      Builder builder, Activation activation, @Nullable Node[] slots, @Nullable LiveState caller) {
    List<Node> values = caller == null ? new ArrayList<>() : new ArrayList<>(caller.values);
    int first = values.size();
    int[] places = new int[slots.length];
    for (int slot = 0; slot < slots.length; slot++) {
      Node value = slots[slot];
      if (value == null) continue;
      places[values.size() - first] = slot;
      Source recipe = value.isConstant() ? null : recipeFor(builder, value);
      values.add(recipe == null ? value : builder.graph.recipe(recipe));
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
   * How an exit can find a known object by itself, so that the code need not load it just in case.
   */
  private static @Nullable Source recipeFor(Builder builder, Node value) {
    if (value.isConstant()) return new Source.Constant(value.number);
    if (!value.immutable || builder.traitsEverywhere(value).object() == 0) return null;
    if (value.op == Op.LOAD_ROOT) return new Source.Root(value.number);
    Source object = recipeFor(builder, value.inputs[0]);
    return object == null ? null : new Source.Field(object, value.offset());
  }

  Node place(Builder builder, Op op, Exit.Reason reason) {
    return builder.add(op, Kind.VOID, new Exit(frame, reason), values.toArray(new Node[0]));
  }
}
