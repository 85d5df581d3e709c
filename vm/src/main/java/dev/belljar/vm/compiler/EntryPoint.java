package dev.belljar.vm.compiler;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.emit.HostClass;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Target;
import dev.belljar.vm.compiler.parse.CompileRequest;
import dev.belljar.vm.compiler.parse.Parser;
import dev.belljar.vm.compiler.support.Validity;
import dev.belljar.vm.interpreter.Divergence;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.Linking;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.Metaspace;
import dev.belljar.vm.runtime.Meter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The successive versions of the compiled code for one way into a method: its start, or a loop
 * header for on-stack replacement (OSR). A version that deoptimises often is replaced by one that
 * speculates less.
 *
 * <p>A version is parsed on the guest's thread, where the guest's heap holds still, and finished in
 * the background. At most one is being compiled at a time.
 */
final class EntryPoint {
  static final int NODE_BUDGET = 600;

  /** From this version on, the method that deoptimises is compiled without speculation. */
  private static final int GENERAL_VERSION = 2;

  /** From this version on, the targets of mutable call sites are no longer taken for constant. */
  private static final int CHANGING_TARGETS_VERSION = 8;

  private static final int MAX_VERSIONS = 16;

  /**
   * The host's quick compiler may run out of registers a little above this size. The host then
   * interprets the method, far slower than we would, until it has optimised it.
   */
  private static final int MAX_INLINED_BYTES = 20_000;

  /** How often one isolate may leave shared code at one place, on its way to a class. */
  private static final int FREE_MISSES = 8;

  /** About what the host keeps for each node. It bounds a guest's share of the code cache. */
  private static final int BYTES_PER_NODE = 16;

  /**
   * Under {@code -ea} a fault in the compiler ends the isolate. Otherwise the interpreter goes on.
   */
  private static final boolean FAULTS_ARE_FATAL = EntryPoint.class.desiredAssertionStatus();

  private final Tiering tiering;
  private final InterpretedCode root;
  private final int osrPc;
  private final Target target;
  private final Validity validity = new Validity();
  private final AtomicBoolean compiling = new AtomicBoolean();

  /** A rejected attempt does not count, so that the version in use can still ask to be replaced. */
  private volatile int versions;

  private volatile int nodeBudget = NODE_BUDGET;
  private volatile @Nullable Code code;

  EntryPoint(Tiering tiering, InterpretedCode root, int osrPc, Target target) {
    this.target = target;
    this.tiering = tiering;
    this.root = root;
    this.osrPc = osrPc;
  }

  /** The newest version, or null if none is ready yet. */
  @Nullable Code code() {
    return code;
  }

  /** Returns whether the code depended on a changed class. This object is then of no more use. */
  boolean invalidate(@Nullable Set<VmClass> changed) {
    if (changed != null && !validity.dependsOn(changed)) return false;
    VmMethod method = root.method();
    synchronized (method) {
      validity.end();
      if (osrPc != Graph.NOT_OSR) return true;
      root.heatThreshold = tiering.thresholds.methodHeat();
      if (!root.isReplaced() && method.baseline != null) method.setCode(method.baseline);
    }
    return true;
  }

  /** Starts on the next version, unless one is under way or there have been too many. */
  void compile(GuestThread thread) {
    Metaspace metaspace = thread.isolate().collector().metaspace();
    boolean isCharged = !root.method().holder().isOfImage();
    if (Validity.hasEnded(validity) || (isCharged && !metaspace.hasRoomForCode())) return;
    if (versions >= MAX_VERSIONS || !compiling.compareAndSet(false, true)) return;
    boolean handedOn = false;
    try (var _ = Meter.engineWork()) {
      int version = versions;
      DeoptCounter counter = new DeoptCounter(version);
      Graph graph = parse(thread, version, counter);
      counter.methods = List.copyOf(graph.methods);
      if (osrPc == Graph.NOT_OSR) root.profile.compiledSize = graph.size() - graph.countingNodes;
      Isolate isolate = thread.isolate();
      if (isCharged) metaspace.addCode((long) graph.size() * BYTES_PER_NODE);
      handedOn = true;
      if (tiering.thresholds.inBackground())
        tiering.threads.execute(() -> finish(graph, version, isolate));
      else finish(graph, version, isolate);
    } catch (IllegalArgumentException
        | IllegalStateException
        | NullPointerException
        | IndexOutOfBoundsException fault) {
      giveUp(fault, thread.isolate());
    } finally {
      if (!handedOn) compiling.set(false);
    }
  }

  private Graph parse(GuestThread thread, int version, DeoptCounter counter) {
    boolean speculates = tiering.thresholds.speculates();
    boolean compilesUnreached = !speculates || root.profile.deoptimizesOften();
    if (compilesUnreached) Linking.linkUnreached(thread, root);
    return Parser.parse(
        thread,
        new CompileRequest(
            root,
            osrPc,
            thread.isolate().owns(root.method())
                ? target.onlyFor(thread.memory, !thread.engine().options().singleIsolate())
                : target,
            nodeBudget,
            compilesUnreached,
            speculates && version < CHANGING_TARGETS_VERSION,
            validity,
            counter));
  }

  private void finish(Graph graph, int version, Isolate requester) {
    try {
      graph.isSampled = requester.listeners().stream().anyMatch(IsolateListener::takesSamples);
      HostClass result = Pipeline.compile(graph);
      if (result != null && result.codeSize() > MAX_INLINED_BYTES && nodeBudget > 0) result = null;
      report(graph, version + 1, result, requester);
      if (result != null) install(graph, version, result);
      else if (nodeBudget == 0) versions = MAX_VERSIONS;
      else nodeBudget = nodeBudget > NODE_BUDGET / 16 ? nodeBudget / 2 : 0;
    } catch (RuntimeException | LinkageError | StackOverflowError fault) {
      giveUp(fault, requester);
    } finally {
      compiling.set(false);
    }
    // The interpreter runs the method again only if it has no valid code, and should then ask at
    // once.
    if (osrPc == Graph.NOT_OSR && versions < MAX_VERSIONS) root.heatThreshold = 0;
  }

  private void install(Graph graph, int version, HostClass result) {
    versions = version + 1;
    Code compiled = result.load();
    if (tiering.thresholds.inBackground()) result.awaitMachineCode(compiled);
    code = compiled;
    for (InterpretedCode each : graph.methods) each.profile.wasCompiled = true;
    if (osrPc == Graph.NOT_OSR)
      root.method()
          .install(
              compiled,
              graph.assumedFinal,
              () -> !Validity.hasEnded(validity) && root.method().baseline == root);
  }

  private void report(Graph graph, int number, @Nullable HostClass result, Isolate requester) {
    int size = result == null ? 0 : result.codeSize();
    if (tiering.log != null)
      tiering.log.compiled(graph, number, result == null ? "too large" : size + " host bytes");
    VmMethod method = root.method();
    int loopBci = osrPc == Graph.NOT_OSR ? -1 : method.body().bci(osrPc);
    for (IsolateListener each : requester.listeners()) each.compiled(method, loopBci, number, size);
  }

  private void giveUp(Throwable fault, Isolate requester) {
    versions = MAX_VERSIONS;
    String problem = "the compiler failed on " + root.method() + ": " + fault;
    if (FAULTS_ARE_FATAL || requester.engine().options().expert().debug())
      requester.end(new Ending.Crashed(problem, fault));
    else if (tiering.log != null) tiering.log.print(problem);
  }

  /**
   * Counts the deoptimisations of one version. The interpreter profiles what follows each, so the
   * next version can include that code.
   */
  private final class DeoptCounter implements BiConsumer<GuestThread, DeoptPoint> {
    private final int version;
    private List<InterpretedCode> methods = List.of();
    private int count;

    DeoptCounter(int version) {
      this.version = version;
    }

    @Override
    public void accept(GuestThread thread, DeoptPoint deopt) {
      if (deopt.reason() == DeoptPoint.Reason.CHECKPOINT) return;
      if (deopt.reason() == DeoptPoint.Reason.DEBUGGER) return;
      if (deopt.reason() == DeoptPoint.Reason.INTRINSIC_DECLINED)
        deopt.state().code().profile.site(deopt.state().pc()).noteIntrinsicDeclined();
      if (!thread.isolate().owns(root.method()) && isUsualInSharedCode(thread, deopt)) return;
      if (++count < tiering.thresholds.deoptsFor(osrPc != Graph.NOT_OSR) << version) return;
      count = 0;
      if (compiling.get() || versions != version + 1) return;
      InterpretedCode failed = deopt.state().code();
      if (deopt.reason() == DeoptPoint.Reason.HOISTED_CHECK) failed.profile.noteHoistingFailure();
      else if (deopt.reason().condemnsSpeculation() && versions >= GENERAL_VERSION)
        failed.profile.noteFrequentDeoptimization();
      if (failed.profile.deoptimizesOften()) Linking.linkUnreached(thread, failed);
      compile(thread);
    }

    /**
     * Every isolate leaves shared code where it first needs a class, and that says nothing against
     * the code. If it keeps leaving at a link, the code has links that are not this isolate's.
     */
    private boolean isUsualInSharedCode(GuestThread thread, DeoptPoint deopt) {
      boolean isFirstUse = thread.variants.countMiss(deopt) <= FREE_MISSES;
      if (deopt.reason() != DeoptPoint.Reason.LINK_GUARD)
        return isFirstUse
            && (deopt.reason() == DeoptPoint.Reason.HOISTED_CHECK
                || deopt.reason() == DeoptPoint.Reason.UNWINDING);
      if (methods.stream().anyMatch(InterpretedCode::isReplaced)) {
        if (!Validity.hasEnded(validity)) root.invalidateCompiledCode(null);
      } else if (!isFirstUse) {
        Divergence.takeVariant(thread, root);
      }
      return true;
    }
  }
}
