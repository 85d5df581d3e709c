package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.parse.ControlFlow.Span;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The ways from what throws in an activation to its handlers. Instructions with the same handlers
 * and the same live locals share one, however many there are and whatever they inline.
 */
final class Landings {
  private static final class Landing {
    final Span span;
    final int pc;
    final @Nullable Node[] locals;
    final Join thrown;

    /**
     * Where the host catches the exception, if anything but an {@code athrow} in this graph can
     * throw it.
     */
    @Nullable Block catcher;

    Landing(Span span, int pc, @Nullable Node[] locals, Join thrown) {
      this.span = span;
      this.pc = pc;
      this.locals = locals;
      this.thrown = thrown;
    }
  }

  private final Activation activation;
  private final Builder builder;
  private final Deque<Landing> pending = new ArrayDeque<>(2);

  Landings(Activation activation, Builder builder) {
    this.activation = activation;
    this.builder = builder;
  }

  Block blockFor(Span span, int pc, @Nullable Node[] locals) {
    Landing landing = find(span, pc, locals);
    if (landing.catcher == null) landing.catcher = new Block();
    return landing.catcher;
  }

  Join joinFor(Span span, int pc, @Nullable Node[] locals) {
    return find(span, pc, locals).thrown;
  }

  private Landing find(Span span, int pc, @Nullable Node[] locals) {
    for (Landing each : pending)
      if (Arrays.equals(each.locals, locals) && each.span.handlers.equals(span.handlers))
        return each;
    pending.push(new Landing(span, pc, locals, new Join(builder)));
    return pending.getFirst();
  }

  /** Connects the landings so far to the handlers. The cursor must be nowhere. */
  void dispatchAll(Facts onEntry) {
    for (Landing landing = pending.poll(); landing != null; landing = pending.poll()) {
      if (landing.catcher != null) {
        landing.catcher.cold = true;
        builder.resume(new Builder.Cursor(landing.catcher, onEntry, Facts.NONE));
        landing.thrown.arrive(
            builder.describe(builder.add(Op.CAUGHT, Kind.REFERENCE, null), Traits.NON_NULL));
      }
      dispatch(landing, landing.thrown.openWith(Kind.REFERENCE));
    }
  }

  // JVMS 2.10.
  private void dispatch(Landing landing, Node throwable) {
    activation.pc = landing.pc;
    activation.restore(landing.locals);
    activation.push(throwable);
    for (Handler handler : landing.span.handlers) {
      VmClass caught = activation.code.caughtType(handler);
      if (handler.catchTypeIndex() == 0) {
        activation.jump(handler.target());
      } else if (caught == null) {
        activation.exit(landing.span.liveInHandlers, Exit.Reason.UNWINDING);
      } else {
        Builder.Cursor otherwise = activation.parser.types.branchOnClass(throwable, caught, null);
        activation.jump(handler.target());
        builder.resume(otherwise);
      }
    }
    if (builder.isReachable()) activation.raiseInCaller(throwable);
  }
}
