package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.support.LeafCalls;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.linker.SharedLinks;
import dev.belljar.vm.profile.SiteProfile;
import dev.belljar.vm.runtime.GuestThread;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps compiled code within what its isolates may rely on. Shared code tests the guard of each
 * link before it uses the link, and deoptimises if the guard does not hold yet. Code that one
 * isolate owns needs no test: it uses only the links whose guards hold already.
 */
final class LinkGuards {
  /** These are in a class of their own, which a dedicated engine never loads. */
  private static final class Methods {
    static final HostMethod HOLDS = HostMethod.of(LeafCalls.class, "holds");
    static final HostMethod IS_REPLACED = HostMethod.of(LeafCalls.class, "isReplaced");
    static final HostMethod ID_IF_PRESENT = HostMethod.of(LeafCalls.class, "idIfPresent");
  }

  private final GuestThread thread;
  private final GraphBuilder builder;
  private final VmMethod root;
  private final boolean isShared;

  LinkGuards(Parser parser) {
    thread = parser.thread;
    builder = parser.builder;
    root = parser.request.root().method();
    isShared = !thread.isolate().owns(root);
  }

  /**
   * Makes sure of the link of the current instruction, whose operands must still be on the stack.
   * Returns the link, or null if the instruction is not linked for this code.
   */
  <T> @Nullable T check(Activation frame, @Nullable T link) {
    return check(frame, frame.pc, link, () -> frame.deoptimizeBefore(DeoptPoint.Reason.LINK_GUARD));
  }

  /**
   * As {@link #check}, for a type check. JVMS 6.5: that resolves nothing if its operand is null.
   */
  @Nullable VmClass checkUnlessNull(Activation frame, @Nullable VmClass link) {
    Guard guard = frame.code.guardAt(frame.pc);
    if (!isShared
        || link == null
        || guard == null
        || !frame.code.profile.site(frame.pc).hasMetNull()) return check(frame, link);
    Merge passed = new Merge(builder);
    GraphBuilder.Cursor fails =
        builder.branch(test(guard), Condition.NOT_EQUAL, builder.intConstant(0));
    passed.arrive();
    builder.resume(fails);
    builder.guard(
        frame.peek(),
        Condition.EQUAL,
        builder.nullConstant(),
        () -> frame.deoptimizeBefore(DeoptPoint.Reason.LINK_GUARD));
    passed.arrive();
    passed.open();
    return link;
  }

  /**
   * @param place see {@link InterpretedCode#guardAt}
   */
  <T> @Nullable T check(Activation frame, int place, @Nullable T link, Runnable deopt) {
    Guard guard = link == null ? null : frame.code.guardAt(place);
    if (guard == null) return link;
    if (!isShared) return thread.guards.has(guard) ? link : null;
    builder.guard(test(guard), Condition.NOT_EQUAL, builder.intConstant(0), deopt);
    return link;
  }

  /** Whether a link that the caller has seen may be used without any test. */
  boolean needsNoTest(Activation frame, int place) {
    Guard guard = frame.code.guardAt(place);
    return guard == null || (!isShared && thread.guards.has(guard));
  }

  private Node test(Guard guard) {
    Node test =
        builder.function(Methods.HOLDS, builder.intConstant(guard.address()), serialOf(guard));
    test.testsLinkGuard = true;
    return test;
  }

  private Node serialOf(Guard guard) {
    return builder.graph.constant(Kind.LONG, guard.serial);
  }

  /** The id of a class from a profile. It is one that no object has, where the class is absent. */
  Node idIfPresent(VmClass type, Node id) {
    if (!isShared || type.sharing() != Sharing.CACHED || root.holder().isSubtypeOf(type)) return id;
    Guard guard = type.presence();
    Node result =
        builder.function(
            Methods.ID_IF_PRESENT, builder.intConstant(guard.address()), serialOf(guard), id);
    // A class that arrives during a loop is then missed, which only leads to the general case.
    result.immutable = true;
    return result;
  }

  /** The profile of the current instruction, without the classes that this code must not name. */
  SiteProfile profileAt(Activation frame) {
    SiteProfile profile = frame.code.profile.site(frame.pc);
    if (thread.engine().options().singleIsolate()) return profile;
    Predicate<VmClass> isPresent =
        type -> type.sharing() != Sharing.CACHED || thread.guards.has(type.presence());
    return profile.restrictedTo(
        isPresent.and(
            type -> isShared || SharedLinks.staysLoadedWith(thread, frame.holder(), type)),
        type -> isShared || isPresent.test(type));
  }

  /** Whether the code is shared, and may test for this class with {@link #idIfPresent}. */
  boolean mayGuess(VmClass type) {
    return isShared
        && (type.sharing().isPermanent()
            || (type.sharing() == Sharing.CACHED && thread.guards.has(type.presence())));
  }

  /** Whether the code may name a class that it has found among its constants. */
  boolean mayName(VmClass type) {
    return !isShared || type.sharing().isPermanent();
  }

  /**
   * Whether the code may take a name in a class's descriptors to mean the class that it does here.
   */
  boolean mayAssume(VmClass from, VmClass named) {
    if (!isShared) return true;
    VmClass type = named.elementType();
    // Only the JDK's loaders may define classes under "java/", so no loader can give another.
    return named.sharing() != Sharing.PRIVATE
        && ((type.isOfImage() && type.name().startsWith("java/"))
            || SharedLinks.isCertain(thread, from, type));
  }

  /** The method that a call reaches, as far as all isolates that run the code agree. */
  VmMethod latest(VmMethod linked) {
    return isShared ? linked : thread.overlays.latest(linked);
  }

  /** A test of whether the running isolate has replaced a method. Null if none can have. */
  @Nullable Node testReplaced(VmMethod method) {
    if (!isShared || !method.isReplacedSomewhere) return null;
    return builder.placeLoad(
        builder.graph.function(Methods.IS_REPLACED, builder.hostConstant(method)));
  }

  /** The method whose {@code code} a call goes through. */
  VmMethod calleeOf(VmMethod method) {
    boolean mayGetVariant =
        !isShared && !thread.isolate().owns(method) && method.baseline instanceof InterpretedCode;
    return mayGetVariant ? thread.variants.of(method) : method;
  }

  /** The links and the profile with which a method would be inlined. Null if it must not be. */
  @Nullable InterpretedCode codeToInline(VmMethod method) {
    VmMethod variant = isShared ? null : thread.variants.find(method);
    if (variant != null
        && variant.baseline instanceof InterpretedCode own
        && own.profile.invocations > 0) return own;
    if (!(method.baseline instanceof InterpretedCode code)) return null;
    // Code that is the same for all programs must not have to change with each.
    return isShared && code.isRelinked() && method.holder() != root.holder() ? null : code;
  }
}
