package dev.belljar.vm.compiler;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.History.Series;
import dev.belljar.vm.compiler.emit.HostClass;
import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.parse.Parser;
import dev.belljar.vm.compiler.parse.Plan;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.Linking;
import dev.belljar.vm.interpreter.Optimizer;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.runtime.Ending;
import dev.belljar.vm.runtime.Frames;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Metaspace;
import dev.belljar.vm.runtime.Meter;
import dev.belljar.vm.runtime.Observer;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to compile, and replaces code whose guesses have stopped holding. A hot method is
 * parsed on the thread that ran it, where the guest's heap holds still, and finished in the
 * background.
 */
public final class Tiering implements Optimizer {

  /**
   * The host compiles no method over 8,000 bytes unless it was started with {@code
   * -XX:-DontCompileHugeMethods}.
   */
  private static final boolean HOST_TAKES_HUGE_METHODS = Boolean.getBoolean("belljar.hugeMethods");

  private static final int MAX_CODE_SIZE = HOST_TAKES_HUGE_METHODS ? Character.MAX_VALUE : 7999;
  private static final int NODE_BUDGET = HOST_TAKES_HUGE_METHODS ? 600 : 300;
  private static final int MAX_INSTRUCTIONS = 12_000;

  /** From this version on, code that has never run is compiled too. */
  private static final int CAUTIOUS_VERSION = 2;

  /** From this version on, call sites are taken to keep changing their targets. */
  private static final int RESTLESS_VERSION = 8;

  private static final int MAX_VERSIONS = 16;

  /**
   * A method that finds the lanes busy asks again after so many calls. So the hottest get in first.
   */
  private static final int CALLS_BEFORE_RETRY = 256;

  /** About what the host keeps for each node, which bounds a guest's share of its code cache. */
  private static final int BYTES_PER_NODE = 16;

  /**
   * Under {@code -ea} a fault in the compiler ends the isolate. Otherwise the method stays
   * interpreted.
   */
  private static final boolean FAULTS_ARE_FATAL =
      Tiering.class.desiredAssertionStatus() || Boolean.getBoolean("belljar.debug");

  private final Thresholds thresholds;
  private final @Nullable CompilationLog log;
  private final Lanes lanes = new Lanes();

  public Tiering(EngineOptions options) {
    thresholds = Thresholds.of(options.mode());
    log = options.printCompilation() ? new CompilationLog() : null;
  }

  @Override
  public void watch(InterpretedCode code) {
    MethodBody body = code.method().body();
    code.history = new History(body);
    if (body.length() > MAX_INSTRUCTIONS || Frames.interpretedSize(body) > Frames.MAX_COMPILED_SIZE)
      return;
    code.methodThreshold = thresholds.methodHeat();
    code.loopThreshold = thresholds.loopIterations();
  }

  @Override
  public void methodIsHot(GuestThread thread, InterpretedCode code) {
    if (code.invocations() < thresholds.callsDespiteLoopEntry()
        && History.of(code).hasLoopEntry()) {
      // Its loop entries serve it well enough.
      code.methodThreshold = code.heat() + thresholds.methodHeat();
      return;
    }
    int needed =
        lanes.haveRoomForMethod()
            ? thresholds.heatFor(code.instructionsRun())
            : code.heat() + CALLS_BEFORE_RETRY;
    if (code.heat() < needed) {
      code.methodThreshold = needed;
      return;
    }
    code.methodThreshold = Integer.MAX_VALUE;
    compile(thread, code, History.of(code).seriesAt(Graph.WHOLE_METHOD, NODE_BUDGET));
  }

  @Override
  public @Nullable Code loopIsHot(GuestThread thread, InterpretedCode code, int pc) {
    Series series = History.of(code).seriesAt(pc, NODE_BUDGET);
    if (series.code == null && lanes.haveRoomForLoop()) compile(thread, code, series);
    if (series.code == null)
      code.setLoopCount(
          pc, series.versions < MAX_VERSIONS ? code.loopThreshold * 7 / 8 : Integer.MIN_VALUE / 2);
    return series.code;
  }

  @Override
  public void discard(InterpretedCode code, @Nullable Set<VmClass> changed) {
    History history = History.of(code);
    if (!history.hasSeries() || (changed != null && !history.validity.dependsOn(changed))) return;
    synchronized (code.method()) {
      history.validity.end();
      watch(code);
      code.method().code = Objects.requireNonNull(code.method().baseline);
    }
  }

  private void compile(GuestThread thread, InterpretedCode code, Series series) {
    if (!History.of(code).has(series)) return;
    Metaspace metaspace = thread.isolate().collector().metaspace();
    boolean isGuests = !code.method().holder().realm().isEngineWide();
    if (isGuests && !metaspace.hasRoomForCode()) return;
    if (series.versions >= MAX_VERSIONS || !series.compiling.compareAndSet(false, true)) return;
    boolean handedOn = false;
    try (var _ = Meter.engineWork()) {
      int version = series.versions;
      boolean includesUnrun = !thresholds.guesses() || History.of(code).exitsOften;
      if (includesUnrun) linkQuietly(thread, code);
      Graph graph =
          Parser.parse(
              thread,
              new Plan(
                  code,
                  series.entryPc,
                  series.nodeBudget,
                  includesUnrun,
                  thresholds.guesses() && version < RESTLESS_VERSION,
                  new ExitWatch(code, series, version)));
      if (series.entryPc == Graph.WHOLE_METHOD) History.of(code).compiledSize = graph.size();
      Memory only = thread.engine().options().singleIsolate() ? thread.memory : null;
      Isolate isolate = thread.isolate();
      if (isGuests) metaspace.addCode((long) graph.size() * BYTES_PER_NODE);
      series.versions = version + 1;
      handedOn = true;
      if (thresholds.inBackground()) lanes.execute(() -> finish(graph, series, only, isolate));
      else finish(graph, series, only, isolate);
    } catch (IllegalArgumentException
        | IllegalStateException
        | NullPointerException
        | IndexOutOfBoundsException fault) {
      giveUp(code, series, fault, thread.isolate());
    } finally {
      if (!handedOn) series.compiling.set(false);
    }
  }

  private static void linkQuietly(GuestThread thread, InterpretedCode code) {
    for (int pc = 0; pc < code.method().body().length(); pc++) Linking.quietly(thread, code, pc);
  }

  private void finish(Graph graph, Series series, @Nullable Memory only, Isolate requester) {
    InterpretedCode code = graph.root;
    try {
      graph.isSampled = requester.observer() != null;
      HostClass result = Pipeline.compile(graph, only);
      boolean fits = result != null && result.codeSize() <= MAX_CODE_SIZE;
      if (log != null)
        log.compiled(
            graph,
            series.versions,
            result != null && fits ? result.codeSize() + " host bytes" : "too large");
      Observer observer = requester.observer();
      if (observer != null)
        observer.compiled(
            code.method(),
            series.entryPc == Graph.WHOLE_METHOD ? -1 : code.method().body().bci(series.entryPc),
            series.versions,
            result != null && fits ? result.codeSize() : 0);
      if (result != null && fits) {
        Code compiled = result.load();
        if (thresholds.inBackground()) result.awaitMachineCode(compiled);
        series.code = compiled;
        if (series.entryPc == Graph.WHOLE_METHOD)
          code.method().install(compiled, graph.assumedFinal, () -> History.of(code).has(series));
      } else if (series.nodeBudget == 0) {
        series.versions = MAX_VERSIONS;
      } else {
        series.nodeBudget = series.nodeBudget > NODE_BUDGET / 3 ? NODE_BUDGET / 3 : 0;
      }
    } catch (RuntimeException | LinkageError | StackOverflowError fault) {
      giveUp(code, series, fault, requester);
    } finally {
      series.compiling.set(false);
    }
    // The interpreter is entered again only if there is no valid code, and should then ask at once.
    if (series.entryPc == Graph.WHOLE_METHOD && series.versions < MAX_VERSIONS)
      code.methodThreshold = 0;
  }

  private void giveUp(InterpretedCode code, Series series, Throwable fault, Isolate requester) {
    series.versions = MAX_VERSIONS;
    String problem = "the compiler failed on " + code.method() + ": " + fault;
    if (FAULTS_ARE_FATAL) requester.end(new Ending.Crashed(problem, fault));
    else if (log != null) log.print(problem);
  }

  /**
   * Counts one version's exits. The interpreter has been profiling what they led to, so a new
   * version can include it.
   */
  private final class ExitWatch implements BiConsumer<GuestThread, Exit> {
    private final InterpretedCode root;
    private final Series series;
    private final int version;
    private int exits;

    ExitWatch(InterpretedCode root, Series series, int version) {
      this.root = root;
      this.series = series;
      this.version = version;
    }

    @Override
    public void accept(GuestThread thread, Exit exit) {
      if (++exits < thresholds.exits() << version) return;
      exits = 0;
      if (series.versions == version + 1 && !series.compiling.get()) {
        InterpretedCode left = exit.state().code();
        History notes = History.of(left);
        if (exit.reason() == Exit.Reason.HOISTED_CHECK) notes.noteHoistingFailure();
        else if (exit.reason() != Exit.Reason.NEW_TARGET && version + 1 >= CAUTIOUS_VERSION)
          notes.exitsOften = true;
        if (notes.exitsOften) linkQuietly(thread, left);
        compile(thread, root, series);
      }
    }
  }
}
