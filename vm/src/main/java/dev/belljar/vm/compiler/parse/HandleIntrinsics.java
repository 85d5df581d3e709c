package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * What lets the method handles of dynamic languages fold: their call sites change, and their tests
 * have profiles.
 */
final class HandleIntrinsics {
  private final Parser parser;
  private final Builder builder;

  HandleIntrinsics(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  static boolean isCallSiteTarget(VmField field) {
    return field.name().equals("target")
        && field.holder().name().equals("java/lang/invoke/CallSite");
  }

  /**
   * Relies on a known call site keeping its target. Objects move, so the target is recognised by a
   * stamp.
   */
  Node guessTarget(Activation frame, Node site, VmField field, Node target) {
    int object = builder.traits(site).object();
    int current = object == 0 ? 0 : (int) builder.heap.read(Kind.REFERENCE, object, field.offset());
    if (current == 0 || builder.traits(target).object() != 0 || !parser.plan.trustsCallSites())
      return target;
    boolean frozen = builder.heap.isFrozen(current);
    Builder.Cursor kept =
        frozen
            ? builder.branch(
                target, Condition.NOT_EQUAL, builder.graph.constant(Kind.REFERENCE, current))
            : builder.branch(
                compareStamps(target, current), Condition.NOT_EQUAL, builder.intConstant(0));
    frame.exitBefore(Exit.Reason.NEW_TARGET, site);
    builder.resume(kept);
    if (frozen) return parser.statics.known(target, current, 0);
    builder.refine(target, new Traits(true, builder.heap.classOf(current), true, current, 0));
    return target;
  }

  private Node compareStamps(Node handle, @Ref int expected) {
    int offset = parser.thread.known().handleStamp;
    Node stamp = builder.place(parser.accesses.loadOf(handle, offset, Kind.LONG));
    return builder.compute(
        Opcodes.LCMP,
        stamp,
        builder.graph.constant(Kind.LONG, builder.heap.stamp(expected, offset)));
  }

  /**
   * {@code MethodHandleImpl.profileBoolean}. Lambda forms are shared, so only these counts say what
   * one test does.
   */
  @Nullable Node profileBoolean(Node result, Node counts) {
    int array = builder.traits(counts).object();
    if (array == 0) return null;
    boolean wasFalse = builder.heap.read(Kind.INT, array, Layout.ARRAY_ELEMENTS) != 0;
    boolean wasTrue =
        builder.heap.read(Kind.INT, array, Layout.ARRAY_ELEMENTS + Integer.BYTES) != 0;
    // In a frozen heap, the counts would not show what an exit had learnt.
    if (wasFalse == wasTrue || !builder.heap.isLive() || !parser.plan.trustsCallSites())
      return result;
    Activation frame = Objects.requireNonNull(builder.activation);
    Builder.Cursor usual =
        builder.branch(
            result, wasTrue ? Condition.EQUAL : Condition.NOT_EQUAL, builder.intConstant(0));
    frame.exitBefore(Exit.Reason.NEW_TARGET, builder.intConstant(wasTrue ? 0 : 1), counts);
    builder.resume(usual);
    return builder.intConstant(wasTrue ? 1 : 0);
  }
}
