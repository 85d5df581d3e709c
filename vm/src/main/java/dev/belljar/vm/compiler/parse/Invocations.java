package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.compiler.ir.Callee;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.Finders;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.InvokeSite;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.WellKnown;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Calls: finds what each can reach, then inlines it, calls it directly or leaves it to selection.
 */
final class Invocations {
  /** A receiver class rarer than this gets no test of its own. */
  private static final double MIN_RECEIVER_SHARE = 0.08;

  private static final int MAX_TESTED_RECEIVERS = 6;

  /** One call being parsed. Its frequency is for each run of the root. */
  private record Call(Activation caller, Node[] arguments, Kind result, double frequency) {
    Call with(Node[] others) {
      return new Call(caller, others, result, frequency);
    }

    Call scaled(double share) {
      return new Call(caller, arguments, result, frequency * share);
    }

    Node receiver() {
      return arguments[0];
    }
  }

  private final Parser parser;
  private final Builder builder;

  Invocations(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  Node invoke(Activation caller, InvokeSite site, Signature signature, Node[] arguments) {
    // By heat, so that a loop counts as some eight runs however long it is, and what is rare in it
    // stays rare.
    double frequency = caller.frequency * site.count() / Math.max(1, caller.code.heat());
    Call call = new Call(caller, arguments, signature.result().onStack(), frequency);
    int opcode = caller.body.opcode(caller.pc);
    boolean hasReceiver = opcode != Opcodes.INVOKESTATIC && opcode != Opcodes.INVOKEDYNAMIC;
    CallTarget target = site.target();
    if (target instanceof CallTarget.Virtual virtual) guessReceiver(call, virtual.method(), site);
    if (hasReceiver) parser.types.nonNull(call.receiver());
    if (target instanceof CallTarget.Direct(VmMethod method, VmClass required)) {
      if (required != null) parser.types.checkImplements(call.receiver(), required);
      if (!hasReceiver) parser.statics.initialize(method.holder());
      return direct(call, method);
    }
    if (target instanceof CallTarget.Virtual(VmMethod method, VmClass required))
      return virtual(call, method, required, site);
    if (target instanceof CallTarget.Linked linked) return linked(call, linked);
    if (target == CallTarget.Intrinsic.INVOKE_BASIC) return basic(call, signature);
    return toMember(call, target == CallTarget.Intrinsic.LINK_TO_SELECTED);
  }

  /** One test of the class replaces that for null, and settles all later calls on the object. */
  private void guessReceiver(Call call, VmMethod resolved, InvokeSite profile) {
    List<InvokeSite.Receiver> seen = profile.receivers();
    if (seen.size() != 1 || profile.hasOtherReceivers() || !call.caller().mayGuess(profile.count()))
      return;
    VmClass only = seen.getFirst().type();
    // The hierarchy is the better guide where it costs no test, or where sibling classes may come.
    boolean hasOneBody = !resolved.overridden && !resolved.holder().isInterface();
    if (hasOneBody && (call.receiver().op == Op.PARAMETER || resolved.holder() != only)) return;
    parser.types.guessExactClass(
        call.receiver(), only, () -> call.caller().exitBefore(Exit.Reason.GUESS, call.arguments()));
  }

  private Node direct(Call call, VmMethod linked) {
    VmMethod method = linked.latest();
    parser.swapGuards.dependOn(method);
    if (!builder.isReachable()) return builder.graph.constant(call.result(), 0);
    Node result = parser.intrinsics.tryCall(method, call.arguments());
    if (result != null) return result;
    Join done = new Join(builder);
    if (parser.intrinsics.tryShortcut(method, call.arguments(), done)) {
      builder.markCold();
      done.arrive(builder.add(Op.CALL, call.result(), new Callee.Known(method), call.arguments()));
      return described(done.openWith(call.result()), method);
    }
    if (method.baseline instanceof InterpretedCode callee
        && InliningPolicy.inlines(call.caller(), callee, call.frequency(), builder)) {

      return new Activation(parser, callee, call.caller(), call.frequency())
          .parseInlined(call.arguments());
    }
    return described(
        builder.add(Op.CALL, call.result(), new Callee.Known(method), call.arguments()), method);
  }

  private Node described(Node result, VmMethod method) {
    return result.kind == Kind.REFERENCE
        ? builder.describe(
            result, parser.declared(method.holder(), Descriptors.returnType(method.descriptor())))
        : result;
  }

  private Node virtual(
      Call call, VmMethod resolved, @Nullable VmClass required, @Nullable InvokeSite profile) {
    Traits traits = builder.traits(call.receiver());
    VmClass bound = traits.type();
    VmMethod nearest =
        bound == null || bound.isInterface() || (required != null && !bound.isSubtypeOf(required))
            ? null
            : select(bound, resolved);
    if (nearest != null && (traits.exact() || nearest.needsNoSelection()))
      return direct(call, nearest);
    if (nearest == null && !resolved.holder().isInterface() && required == null)
      nearest = resolved.latest();

    Join done = new Join(builder);
    // A method that nothing overrides needs no look at the receiver. One that was an argument of
    // the
    // root needs no test at all: an overrider discards the code before any instance of it exists.
    if (nearest != null
        && !nearest.overridden
        && !nearest.isAbstract()
        && !nearest.holder().isInterface()) {
      if (call.receiver().op == Op.PARAMETER) {
        builder.graph.assumedFinal.add(nearest);
        return direct(call, nearest);
      }
      Node overridden =
          builder.add(
              Op.HOST_FUNCTION, Kind.INT, Support.IS_OVERRIDDEN, builder.hostConstant(nearest));
      Builder.Cursor otherwise =
          builder.branch(overridden, Condition.EQUAL, builder.intConstant(0));
      done.arrive(direct(call, nearest));
      builder.resume(otherwise);
      guessFailed(call, profile);
    } else if (profile != null && testLikelyReceivers(call, profile, done)) {
      guessFailed(call, profile);
    }
    if (!builder.isReachable()) return done.openWith(call.result());
    if (required != null && required != resolved.holder())
      parser.types.checkImplements(call.receiver(), required);
    Node[] inputs = Arrays.copyOf(call.arguments(), call.arguments().length + 1);
    inputs[inputs.length - 1] = parser.types.classId(call.receiver());
    done.arrive(
        described(
            builder.add(
                Op.CALL,
                call.result(),
                new Callee.Found(Support.FIND_VIRTUAL, new Finders.Selector(resolved), false, true),
                inputs),
            resolved));
    return done.openWith(call.result());
  }

  /**
   * Leaving for the interpreter keeps the failure from rejoining the code that follows, which may
   * then rely on the guess. A method whose guesses keep failing makes the general call instead.
   */
  private void guessFailed(Call call, @Nullable InvokeSite profile) {
    builder.markCold();
    if (profile != null && call.caller().mayGuess(profile.count()))
      call.caller().exitBefore(Exit.Reason.GUESS, call.arguments());
  }

  /** Returns whether the tests cover every receiver that has been seen. */
  private boolean testLikelyReceivers(Call call, InvokeSite profile, Join done) {
    double covered = 0;
    int tested = 0;
    for (InvokeSite.Receiver receiver : profile.receivers()) {
      double share = (double) receiver.count() / Math.max(1, profile.count());
      boolean worthIt =
          tested == 0
              ? share > 0.25 || call.frequency() > 0.5
              : call.frequency() * share > 0.05
                  && builder.size() < InliningPolicy.budget(parser.plan, call.frequency());
      if ((share < MIN_RECEIVER_SHARE && profile.receivers().size() > 2)
          || !worthIt
          || tested == MAX_TESTED_RECEIVERS) break;
      tested++;
      Builder.Cursor otherwise = parser.types.branchOnExactClass(call.receiver(), receiver.type());
      done.arrive(direct(call.scaled(share), receiver.selected()));
      builder.resume(otherwise);
      covered += share;
    }
    if (covered > 0.95) builder.markCold();
    return tested > 0 && tested == profile.receivers().size() && !profile.hasOtherReceivers();
  }

  private static @Nullable VmMethod select(VmClass receiver, VmMethod resolved) {
    if (!receiver.isSubtypeOf(resolved.holder())) return null;
    try {
      return (resolved.needsNoSelection() ? resolved : Dispatch.select(receiver, resolved))
          .latest();
    } catch (LinkageFailure thrownWhenItRuns) {
      return null;
    }
  }

  private Node linked(Call call, CallTarget.Linked site) {
    Activation caller = call.caller();
    Node invoker =
        parser.statics.slot(
            caller.method().source(),
            site.mirrorOffset(),
            Support.LINK_SITE,
            builder.hostConstant(caller.method()),
            builder.intConstant(caller.pc),
            builder.hostConstant(site));
    int count = call.arguments().length;
    Node[] arguments = Arrays.copyOf(call.arguments(), count + 2);
    arguments[count] =
        builder.describe(
            parser.statics.slot(
                caller.method().source(), site.mirrorOffset() + Layout.REFERENCE_SIZE, null),
            Traits.NON_NULL);
    arguments[count + 1] = invoker;
    return toMember(call.with(arguments), false);
  }

  private Node basic(Call call, Signature signature) {
    WellKnown known = parser.thread.known();
    int handle = builder.traits(call.receiver()).object();
    int form = handle == 0 ? 0 : (int) builder.heap.read(Kind.REFERENCE, handle, known.handleForm);
    VmMethod entry =
        form == 0
            ? null
            : methodOf((int) builder.heap.read(Kind.REFERENCE, form, known.formEntry), call);
    // A handle's form may be replaced, but only by one that does the same.
    if (entry != null) return throughHandle(call, entry);
    return builder.add(
        Op.CALL,
        call.result(),
        new Callee.Found(Support.FIND_BASIC, signature, true, false),
        call.arguments());
  }

  /** The last argument is the {@code MemberName} to call with the others. */
  private Node toMember(Call call, boolean selects) {
    int count = call.arguments().length - 1;
    Call inner = call.with(Arrays.copyOf(call.arguments(), count));
    VmMethod method = methodOf(builder.traits(call.arguments()[count]).object(), inner);
    if (method == null) return byMember(call, selects);
    if (!selects) return throughHandle(inner, method);
    parser.types.nonNull(inner.receiver());
    return method.needsNoSelection()
        ? throughHandle(inner, method)
        : virtual(inner, method, null, null);
  }

  private Node byMember(Call call, boolean selects) {
    int slots = -1;
    for (Node argument : call.arguments()) slots += argument.kind.slots();
    return builder.add(
        Op.CALL,
        call.result(),
        new Callee.Found(
            selects ? Support.FIND_SELECTED : Support.FIND_EXACT, slots, selects, true),
        call.arguments());
  }

  private Node throughHandle(Call call, VmMethod method) {
    // The handle may drop this form, but the code that is compiled from it must keep its class.
    if (method.holder() != parser.plan.root().method().holder()) method.holder().setWeak(false);
    for (Node argument : call.arguments()) argument.wasCast = true; // By the handle, out of sight.
    // Handles pass through shared forms, whose profiles say nothing of this one.
    return direct(
        new Call(
            call.caller(),
            call.arguments(),
            call.result(),
            Math.max(call.frequency(), call.caller().frequency)),
        method);
  }

  /** The method of a known {@code MemberName}, if the call fits it. */
  private @Nullable VmMethod methodOf(@Ref int member, Call call) {
    if (member == 0) return null;
    VmMethod method =
        parser.thread.classes.method(
            builder.heap.read(Kind.LONG, member, parser.thread.known().memberTarget));
    Signature signature = method.signature();
    boolean fits =
        !method.isSignaturePolymorphic()
            && signature.count() == call.arguments().length
            && signature.result().onStack() == call.result();
    for (int i = 0; fits && i < signature.count(); i++)
      fits = signature.argument(i).onStack() == call.arguments()[i].kind;
    return fits
            && parser.thread.engine().mayLink(parser.plan.root().method().holder(), method.holder())
        ? method
        : null;
  }
}
