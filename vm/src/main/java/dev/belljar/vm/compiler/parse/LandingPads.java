package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.ControlFlow.BytecodeBlock;
import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The landing pads of one activation, which lead from what throws to the handlers. Instructions
 * with the same handlers and the same live locals share one pad, and so does all that they inline.
 */
final class LandingPads {
  private static final class Pad {
    final BytecodeBlock block;
    final int pc;
    final @Nullable Node[] locals;
    final Merge thrown;

    /**
     * The block where the host catches the exception. Null if only {@code athrow}s in this graph
     * lead here.
     */
    @Nullable BasicBlock catcher;

    Pad(BytecodeBlock block, int pc, @Nullable Node[] locals, Merge thrown) {
      this.block = block;
      this.pc = pc;
      this.locals = locals;
      this.thrown = thrown;
    }
  }

  private final Activation activation;
  private final GraphBuilder builder;
  private final Deque<Pad> pending = new ArrayDeque<>(2);

  LandingPads(Activation activation, GraphBuilder builder) {
    this.activation = activation;
    this.builder = builder;
  }

  BasicBlock blockFor(BytecodeBlock block, int pc, @Nullable Node[] locals) {
    Pad pad = find(block, pc, locals);
    if (pad.catcher == null) pad.catcher = new BasicBlock();
    return pad.catcher;
  }

  Merge mergeFor(BytecodeBlock block, int pc, @Nullable Node[] locals) {
    return find(block, pc, locals).thrown;
  }

  private Pad find(BytecodeBlock block, int pc, @Nullable Node[] locals) {
    for (Pad each : pending)
      if (Arrays.equals(each.locals, locals) && each.block.handlers.equals(block.handlers))
        return each;
    pending.push(new Pad(block, pc, locals, new Merge(builder)));
    return pending.getFirst();
  }

  /** Connects the pads that have been made so far to their handlers. The cursor must be nowhere. */
  void dispatchAll(Facts onEntry) {
    for (Pad pad = pending.poll(); pad != null; pad = pending.poll()) {
      if (pad.catcher != null) {
        pad.catcher.cold = true;
        builder.resume(new GraphBuilder.Cursor(pad.catcher, onEntry, Facts.NONE));
        pad.thrown.arrive(
            builder.describe(builder.add(Op.CAUGHT, Kind.REFERENCE, null), ReferenceInfo.NON_NULL));
      }
      dispatch(pad, pad.thrown.openWith(Kind.REFERENCE));
    }
  }

  // JVMS 2.10.
  private void dispatch(Pad pad, Node throwable) {
    activation.pc = pad.pc;
    activation.restore(pad.locals);
    activation.push(throwable);
    for (Handler handler : pad.block.handlers) {
      VmClass caught =
          activation.parser.links.check(
              activation,
              activation.code.placeOf(handler),
              activation.code.caughtType(handler),
              () -> activation.deoptimize(pad.block.liveInHandlers, DeoptPoint.Reason.UNWINDING));
      if (handler.catchTypeIndex() == 0) {
        activation.jump(handler.target());
      } else if (caught == null) {
        activation.deoptimize(pad.block.liveInHandlers, DeoptPoint.Reason.UNWINDING);
      } else {
        GraphBuilder.Cursor otherwise =
            activation.parser.types.branchOnClass(throwable, caught, null);
        activation.jump(handler.target());
        builder.resume(otherwise);
      }
    }
    if (builder.isReachable()) activation.raiseInCaller(throwable);
  }
}
