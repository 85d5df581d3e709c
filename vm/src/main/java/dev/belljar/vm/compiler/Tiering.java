package dev.belljar.vm.compiler;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.interpreter.HotCodeListener;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.stack.Frames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The compiler of one engine: what the {@link MethodCompiler}s of all its methods share. */
public final class Tiering implements HotCodeListener.Factory, IsolateListener {
  private static final int MAX_INSTRUCTIONS = 12_000;

  final Thresholds thresholds;
  final @Nullable CompilationLog log;
  final CompilerThreads threads = new CompilerThreads();

  /** The methods whose code may rely on read guards. Null once no code may. */
  private @Nullable Set<MethodCompiler> relyingOnReadGuards =
      Collections.newSetFromMap(new WeakHashMap<>());

  private final Object invalidating = new Object();

  public Tiering(EngineOptions options) {
    thresholds = Thresholds.of(options.mode());
    log = options.printCompilation() ? new CompilationLog(options.expert().printGraph()) : null;
  }

  @Override
  public @Nullable HotCodeListener listenTo(InterpretedCode code) {
    MethodBody body = code.method().body();
    if (body.length() > MAX_INSTRUCTIONS || Frames.interpretedSize(body) > Frames.MAX_COMPILED_SIZE)
      return null;
    code.heatThreshold = thresholds.startUpHeat();
    code.loopPeriodMask = thresholds.loopPeriod() - 1;
    return new MethodCompiler(this, code);
  }

  /**
   * Whether a method's next code may rely on read guards. If so, it is invalidated when that ends.
   */
  synchronized boolean mayRelyOnReadGuards(MethodCompiler method) {
    if (relyingOnReadGuards != null) relyingOnReadGuards.add(method);
    return relyingOnReadGuards != null;
  }

  /**
   * An isolate without a read guard ends all reliance on them. Frames that are running stay as they
   * are, since they belong to isolates that have guards.
   */
  @Override
  public void created(Isolate isolate) {
    if (isolate.memory().hasReadGuard()) return;
    // A second such isolate must wait here until the first has invalidated everything.
    synchronized (invalidating) {
      List<MethodCompiler> stale;
      synchronized (this) {
        stale = relyingOnReadGuards == null ? List.of() : new ArrayList<>(relyingOnReadGuards);
        relyingOnReadGuards = null;
      }
      for (MethodCompiler each : stale) each.invalidate(null);
    }
  }
}
