package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsic;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsics;
import dev.belljar.vm.compiler.ir.Callee;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.CallLookup;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.InvokeSite;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.profile.SiteProfile;
import dev.belljar.vm.registry.WellKnown;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Builds calls. It devirtualises each if it can, and then inlines it or calls directly. */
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
  private final GraphBuilder builder;

  Invocations(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  Node invoke(Activation caller, InvokeSite site, Signature signature, Node[] arguments) {
    // Dividing by heat makes a loop count as some eight runs, however long it is. So a call that
    // is rare in the loop stays rare.
    SiteProfile profile = parser.links.profileAt(caller);
    double frequency =
        caller.frequency
            * caller.code.profile.site(caller.pc).count()
            / Math.max(1, caller.code.profile.profiledHeat());
    Call call = new Call(caller, arguments, signature.result().onStack(), frequency);
    int opcode = caller.body.opcode(caller.pc);
    boolean hasReceiver = opcode != Opcodes.INVOKESTATIC && opcode != Opcodes.INVOKEDYNAMIC;
    CallTarget target = site.target();
    if (target instanceof CallTarget.Virtual virtual)
      speculateOnReceiver(call, virtual.method(), profile);
    if (hasReceiver) parser.types.nonNull(call.receiver());
    if (target instanceof CallTarget.Direct(VmMethod method, VmClass required)) {
      if (required != null) parser.types.checkImplements(call.receiver(), required);
      if (!hasReceiver) parser.statics.initialize(method.holder());
      return direct(call, method);
    }
    if (target instanceof CallTarget.Virtual(VmMethod method, VmClass required))
      return virtual(call, method, required, profile);
    if (target instanceof CallTarget.Linked linked) return linked(call, linked);
    if (target == CallTarget.Intrinsic.INVOKE_BASIC) return basic(call);
    return toMember(call, target == CallTarget.Intrinsic.LINK_TO_SELECTED);
  }

  /**
   * Guards a monomorphic call. The guard also checks for null, and devirtualises later calls on the
   * object.
   */
  private void speculateOnReceiver(Call call, VmMethod resolved, SiteProfile profile) {
    VmClass only = profile.onlyClass();
    if (only == null || !call.caller().maySpeculate(profile.count())) return;
    // Class hierarchy analysis is better where it needs no test, or where sibling classes may
    // come.
    boolean hasOneBody = !resolved.overridden && !resolved.holder().isInterface();
    if (hasOneBody && (call.receiver().op == Op.PARAMETER || resolved.holder() != only)) return;
    parser.types.speculateOnExactClass(
        call.receiver(),
        only,
        () -> call.caller().deoptimizeBefore(DeoptPoint.Reason.SPECULATION, call.arguments()));
  }

  private Node direct(Call call, VmMethod linked) {
    VmMethod method = parser.links.latest(linked);
    parser.swapGuards.dependOn(method);
    if (!builder.isReachable()) return builder.graph.constant(call.result(), 0);
    Node isReplaced = parser.links.testReplaced(method);
    if (isReplaced == null) return inlineOrCall(call, method);
    Merge done = new Merge(builder);
    GraphBuilder.Cursor replaced =
        builder.branch(isReplaced, Condition.EQUAL, builder.intConstant(0));
    done.arrive(inlineOrCall(call, method));
    builder.resume(replaced);
    builder.markCold();
    done.arrive(builder.add(Op.CALL, call.result(), new Callee.Known(method), call.arguments()));
    return described(done.openWith(call.result()), method);
  }

  private Node inlineOrCall(Call call, VmMethod method) {
    boolean hasStops = parser.stopsIn(method);
    Node result = hasStops ? null : parser.intrinsics.tryCall(method, call.arguments());
    if (result != null) return result;
    PartialIntrinsic intrinsic = PartialIntrinsics.find(method);
    if (intrinsic != null && !hasStops) return partialIntrinsic(call, method, intrinsic);
    if (parser.links.codeToInline(method) instanceof InterpretedCode callee
        && InliningPolicy.inlines(call.caller(), callee, call.frequency(), call.arguments())) {

      return new Activation(parser, callee, call.caller(), call.frequency())
          .parseInlined(call.arguments());
    }
    Callee callee = new Callee.Known(parser.links.calleeOf(method));
    return described(builder.add(Op.CALL, call.result(), callee, call.arguments()), method);
  }

  /**
   * Until the intrinsic has declined here, that deoptimises: a call would end all that is known of
   * memory.
   */
  private Node partialIntrinsic(Call call, VmMethod method, PartialIntrinsic intrinsic) {
    Activation caller = call.caller();
    Merge done = new Merge(builder);
    parser.intrinsics.callPartial(intrinsic, method, call.arguments(), done);
    if (intrinsic.effect() != PartialIntrinsic.Effect.ALLOCATES
        && caller.mayDeoptimizeAtCall(method)
        && !caller.code.profile.site(caller.pc).intrinsicHasDeclined())
      caller.deoptimizeBefore(DeoptPoint.Reason.INTRINSIC_DECLINED, call.arguments());
    else
      done.arrive(builder.add(Op.CALL, call.result(), new Callee.Known(method), call.arguments()));
    return described(done.openWith(call.result()), method);
  }

  private Node described(Node result, VmMethod method) {
    return result.kind == Kind.REFERENCE
        ? builder.describe(
            result, parser.declared(method.holder(), Descriptors.returnType(method.descriptor())))
        : result;
  }

  private Node virtual(
      Call call, VmMethod resolved, @Nullable VmClass required, @Nullable SiteProfile profile) {
    ReferenceInfo info = builder.info(call.receiver());
    VmClass bound = info.type();
    VmMethod nearest =
        bound == null || bound.isInterface() || (required != null && !bound.isSubtypeOf(required))
            ? null
            : select(bound, resolved);
    if (nearest != null && (info.exact() || nearest.needsNoSelection()))
      return direct(call, nearest);
    if (nearest == null && !resolved.holder().isInterface() && required == null)
      nearest = resolved.latest();

    Merge done = new Merge(builder);
    // Class hierarchy analysis: a method that nothing overrides is called behind a test of that
    // flag. An argument of the root needs no test, because loading an overrider invalidates the
    // code before any instance of it exists.
    if (nearest != null
        && !nearest.overridden
        && !nearest.isAbstract()
        && !nearest.holder().isInterface()) {
      if (call.receiver().op == Op.PARAMETER) {
        builder.graph.assumedFinal.add(nearest);
        return direct(call, nearest);
      }
      Node overridden = builder.graph.create(Op.IS_OVERRIDDEN, Kind.INT, call.receiver());
      overridden.subject = nearest;
      overridden = builder.placeOnce(overridden);
      GraphBuilder.Cursor otherwise =
          builder.branch(overridden, Condition.EQUAL, builder.intConstant(0));
      done.arrive(direct(call, nearest));
      builder.resume(otherwise);
      speculationFailed(call, profile);
    } else if (profile != null && testLikelyReceivers(call, resolved, required, profile, done)) {
      speculationFailed(call, profile);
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
                new Callee.LookedUp(
                    HostMethods.FIND_VIRTUAL, new CallLookup.Selector(resolved), false),
                inputs),
            resolved));
    return done.openWith(call.result());
  }

  /**
   * Deoptimises, so that the failure does not merge with the code that follows, which may then rely
   * on the speculation. A method that keeps deoptimising makes the general call instead.
   */
  private void speculationFailed(Call call, @Nullable SiteProfile profile) {
    builder.markCold();
    if (profile != null && call.caller().maySpeculate(profile.count()))
      call.caller().deoptimizeBefore(DeoptPoint.Reason.SPECULATION, call.arguments());
  }

  /** Builds a polymorphic inline cache. Returns whether it covers every receiver in the profile. */
  private boolean testLikelyReceivers(
      Call call, VmMethod resolved, @Nullable VmClass required, SiteProfile profile, Merge done) {
    double covered = 0;
    int tested = 0;
    List<SiteProfile.Row> receivers = profile.rows();
    for (SiteProfile.Row receiver : receivers) {
      VmMethod selected =
          required == null || receiver.type().isSubtypeOf(required)
              ? select(receiver.type(), resolved)
              : null;
      if (selected == null) break;
      double share = (double) receiver.count() / Math.max(1, profile.count());
      boolean worthIt =
          tested == 0
              ? share > 0.25 || call.frequency() > 0.5
              : call.frequency() * share > 0.05
                  && InliningPolicy.hasRoom(parser, call.frequency() * share);
      if ((share < MIN_RECEIVER_SHARE && receivers.size() > 2)
          || !worthIt
          || tested == MAX_TESTED_RECEIVERS) break;
      tested++;
      GraphBuilder.Cursor otherwise =
          parser.types.branchOnProfiledClass(call.receiver(), receiver.type());
      done.arrive(direct(call.scaled(share), selected));
      builder.resume(otherwise);
      covered += share;
    }
    if (covered > 0.95) builder.markCold();
    return tested > 0 && tested == receivers.size() && !profile.hasOtherClasses();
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
            HostMethods.LINK_SITE,
            builder.hostConstant(caller.method()),
            builder.intConstant(caller.pc),
            builder.hostConstant(site));
    int count = call.arguments().length;
    Node[] arguments = Arrays.copyOf(call.arguments(), count + 2);
    arguments[count] =
        builder.describe(
            parser.statics.slot(
                caller.method().source(), site.mirrorOffset() + Layout.REFERENCE_SIZE, null),
            ReferenceInfo.NON_NULL);
    arguments[count + 1] = invoker;
    return toMember(call.with(arguments), false);
  }

  private Node basic(Call call) {
    WellKnown known = parser.thread.known();
    int handle = builder.info(call.receiver()).object();
    int form = handle == 0 ? 0 : (int) builder.heap.read(Kind.REFERENCE, handle, known.handleForm);
    VmMethod entry =
        form == 0
            ? null
            : methodOf((int) builder.heap.read(Kind.REFERENCE, form, known.formEntry), call);
    // A handle's form may be replaced, but only by one that does the same.
    if (entry != null) return throughHandle(call, keptLoaded(entry));
    Node someForm =
        builder.place(parser.accesses.loadOf(call.receiver(), known.handleForm, Kind.REFERENCE));
    return byId(
        call, builder.place(parser.accesses.loadOf(someForm, known.formEntry, Kind.REFERENCE)));
  }

  /** Calls whatever method a {@code MemberName} names at run time. */
  private Node byId(Call call, Node member) {
    Node id = idIn(member);
    Merge done = new Merge(builder);
    testLikelyMethod(call, member, id, false, done);
    Node[] inputs = Arrays.copyOf(call.arguments(), call.arguments().length + 1);
    inputs[inputs.length - 1] = id;
    Callee callee = new Callee.LookedUp(HostMethods.FIND_EXACT, arityOf(call), false);
    done.arrive(builder.add(Op.CALL, call.result(), callee, inputs));
    return done.openWith(call.result());
  }

  private Node idIn(Node member) {
    return builder.place(
        parser.accesses.loadOf(member, parser.thread.known().memberTarget, Kind.LONG));
  }

  /**
   * Inlines the {@linkplain LikelyValues likely} method of a {@code MemberName} behind a test. The
   * other side does not deoptimise: in each isolate a handle changes its form as it warms up.
   */
  private void testLikelyMethod(Call call, Node member, Node id, boolean selects, Merge done) {
    if (builder.isCold() || !InliningPolicy.hasRoom(parser, call.frequency())) return;
    VmMethod likely = LikelyValues.methodOf(parser.thread, member);
    if (likely == null || !fits(likely, call) || !parser.links.mayGuess(likely.holder())) return;
    Node sameMethod =
        builder.compute(Opcodes.LCMP, id, builder.graph.constant(Kind.LONG, likely.id()));
    Node absent = parser.links.idIfPresent(likely.holder(), builder.intConstant(0));
    GraphBuilder.Cursor otherwise =
        builder.branch(
            absent.isZero() ? sameMethod : builder.compute(Opcodes.IOR, sameMethod, absent),
            Condition.EQUAL,
            builder.intConstant(0));
    done.arrive(toMethod(call, likely, selects));
    builder.resume(otherwise);
    builder.markCold();
  }

  private static CallLookup.Arity arityOf(Call call) {
    int slots = 0;
    for (Node argument : call.arguments()) slots += argument.kind.slots();
    return new CallLookup.Arity(slots);
  }

  /**
   * Calls the method of a {@code MemberName}, which is the last argument, with the other arguments.
   */
  private Node toMember(Call call, boolean selects) {
    int count = call.arguments().length - 1;
    Call inner = call.with(Arrays.copyOf(call.arguments(), count));
    Node member = call.arguments()[count];
    VmMethod method = methodOf(builder.info(member).object(), inner);
    if (method != null) return toMethod(inner, keptLoaded(method), selects);
    if (!selects) return byId(inner, member);
    Merge done = new Merge(builder);
    testLikelyMethod(inner, member, idIn(member), true, done);
    Callee callee = new Callee.LookedUp(HostMethods.FIND_SELECTED, arityOf(inner), true);
    done.arrive(builder.add(Op.CALL, call.result(), callee, call.arguments()));
    return done.openWith(call.result());
  }

  private Node toMethod(Call call, VmMethod method, boolean selects) {
    if (!selects) return throughHandle(call, method);
    parser.types.nonNull(call.receiver());
    return method.needsNoSelection()
        ? throughHandle(call, method)
        : virtual(call, method, null, null);
  }

  /** A handle may drop its lambda form, but code that inlines the form needs its class. */
  private VmMethod keptLoaded(VmMethod method) {
    if (method.holder() != parser.request.root().method().holder())
      parser.thread.isolate().loaders().setWeak(method.holder(), false);
    return method;
  }

  private Node throughHandle(Call call, VmMethod method) {
    // The handle has cast the arguments, where the compiler did not see it.
    for (Node argument : call.arguments()) argument.wasCast = true;
    // Lambda forms are shared between handles, so their profiles say nothing of this call's
    // frequency.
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
    return fits(method, call) && parser.links.mayName(method.holder()) ? method : null;
  }

  private static boolean fits(VmMethod method, Call call) {
    Signature signature = method.signature();
    boolean fits =
        !method.isSignaturePolymorphic()
            && signature.count() == call.arguments().length
            && signature.result().onStack() == call.result();
    for (int i = 0; fits && i < signature.count(); i++)
      fits = signature.argument(i).onStack() == call.arguments()[i].kind;
    return fits;
  }
}
