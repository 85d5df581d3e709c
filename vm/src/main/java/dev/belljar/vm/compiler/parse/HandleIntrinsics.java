package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Speculates on mutable call sites and on {@code guardWithTest}, so that the method handles of
 * dynamic languages fold.
 */
final class HandleIntrinsics {
  private final Parser parser;
  private final GraphBuilder builder;

  HandleIntrinsics(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  static boolean isCallSiteTarget(VmField field) {
    return field.name().equals("target")
        && field.holder().name().equals("java/lang/invoke/CallSite");
  }

  /**
   * Speculates that a known call site keeps its target. Objects move, so the code recognises the
   * target by a random stamp that the compiler puts into it.
   */
  Node speculateOnTarget(Activation frame, Node site, VmField field, Node target) {
    int object = builder.info(site).object();
    int current = object == 0 ? 0 : (int) builder.heap.read(Kind.REFERENCE, object, field.offset());
    if (current == 0 || builder.info(target).object() != 0 || !parser.request.trustsCallSites())
      return target;
    boolean frozen = builder.heap.isFrozen(current);
    GraphBuilder.Cursor kept =
        frozen
            ? builder.branch(
                target, Condition.NOT_EQUAL, builder.graph.constant(Kind.REFERENCE, current))
            : builder.branch(
                compareStamps(target, current), Condition.NOT_EQUAL, builder.intConstant(0));
    frame.deoptimizeBefore(DeoptPoint.Reason.NEW_TARGET, site);
    builder.resume(kept);
    if (frozen) return parser.statics.known(target, current, 0);
    builder.refine(
        target, new ReferenceInfo(true, builder.heap.classOf(current), true, current, 0));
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
   * {@code MethodHandleImpl.profileBoolean}. Lambda forms are shared, so only the counts that it is
   * passed say which way one handle's test goes.
   */
  @Nullable Node profileBoolean(Node result, Node counts) {
    int array = builder.info(counts).object();
    if (array == 0) return null;
    boolean wasFalse = builder.heap.read(Kind.INT, array, Layout.ARRAY_ELEMENTS) != 0;
    boolean wasTrue =
        builder.heap.read(Kind.INT, array, Layout.ARRAY_ELEMENTS + Integer.BYTES) != 0;
    // The counts in a snapshot would never show what the interpreter learns after a
    // deoptimisation.
    if (wasFalse == wasTrue || !builder.heap.isLive() || !parser.request.trustsCallSites())
      return result;
    Activation frame = Objects.requireNonNull(builder.activation);
    GraphBuilder.Cursor usual =
        builder.branch(
            result, wasTrue ? Condition.EQUAL : Condition.NOT_EQUAL, builder.intConstant(0));
    frame.deoptimizeBefore(
        DeoptPoint.Reason.NEW_TARGET, builder.intConstant(wasTrue ? 0 : 1), counts);
    builder.resume(usual);
    return builder.intConstant(wasTrue ? 1 : 0);
  }
}
