package dev.belljar.vm.compiler;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.compiler.ir.Target;
import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.interpreter.HotCodeListener;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.VmSwitch;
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

  private final Set<MethodCompiler> compiled = Collections.newSetFromMap(new WeakHashMap<>());

  /** What suits every isolate so far. */
  private Target target = Target.IDEAL;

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

  /** What a method's next code may assume. It is invalidated when that changes. */
  synchronized Target targetFor(MethodCompiler method) {
    compiled.add(method);
    return target;
  }

  @Override
  public void created(Isolate isolate) {
    widenTarget(isolate);
    if (!isolate.engine().options().singleIsolate()
        && isolate.options().isOn(VmSwitch.SPECIALIZE_SHARED_CODE))
      isolate.attachment(Specializer.class, () -> new Specializer(isolate, threads));
  }

  /**
   * An isolate that has no read guard, or needs another barrier, is the end of all code so far.
   * Frames that are running stay as they are, since they belong to isolates that the code suits.
   */
  private void widenTarget(Isolate isolate) {
    Collector collector = isolate.options().heap().collector();
    if (Target.IDEAL.serves(Target.IDEAL.including(isolate.memory(), collector))) return;
    // A second such isolate must wait here until the first has invalidated everything.
    synchronized (invalidating) {
      List<MethodCompiler> stale;
      synchronized (this) {
        Target wider = target.including(isolate.memory(), collector);
        stale = target.serves(wider) ? List.of() : new ArrayList<>(compiled);
        target = wider;
      }
      for (MethodCompiler each : stale) each.invalidate(null);
    }
  }
}
