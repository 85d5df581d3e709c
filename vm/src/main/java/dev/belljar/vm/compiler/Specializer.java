package dev.belljar.vm.compiler;

import dev.belljar.vm.classes.Variants;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.HotCodeListener;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.Reprofiling;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.stack.StackCursor;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds the shared methods in which one isolate spends much time, and has them compiled for that
 * isolate alone. Such code tests no guards, takes the isolate's statics for constant and inlines by
 * the isolate's own profile. Compiled code counts nothing, so the methods are found by sampling.
 */
final class Specializer implements IsolateListener {
  /** A program that needs less CPU time could not win back what compiling takes. */
  private static final long LEAST_WORK = TimeUnit.MILLISECONDS.toNanos(1500);

  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long IDLE_PERIOD = TimeUnit.SECONDS.toNanos(2);
  private static final int SAMPLES_TO_SPECIALIZE = 10;

  /** A thread polls as it enters a method, so the time may as well have gone into the caller. */
  private static final int FRAMES_PER_SAMPLE = 2;

  private final Isolate isolate;
  private final CompilerThreads compilers;
  private final Map<VmMethod, Integer> samples = new WeakHashMap<>();
  private long period = PERIOD;
  private volatile @Nullable Future<?> nextTick;

  Specializer(Isolate isolate, CompilerThreads compilers) {
    this.compilers = compilers;
    this.isolate = isolate;
    schedule(LEAST_WORK);
  }

  private void schedule(long delay) {
    nextTick = isolate.engine().watchdog().schedule(isolate, this::tickOnceAwake, delay);
  }

  private void tickOnceAwake() {
    if (!isolate.embedder().deferWhileDormant(() -> schedule(PERIOD))) tick();
  }

  private void tick() {
    // On a busy machine, or in a guest that waits, much time passes with little work.
    long missing = isolate.options().maxCpu() == null ? 0 : LEAST_WORK - isolate.meter().cpuTime();
    if (missing > 0) {
      if (!isolate.hasEnded()) schedule(Math.max(missing, LEAST_WORK / 8));
      return;
    }
    boolean isIdle = true;
    for (GuestThread thread : isolate.threads().all()) {
      if (!thread.isRunning()) continue;
      thread.runAtNextPoll(this::sample);
      isIdle = false;
    }
    period = isIdle ? Math.min(IDLE_PERIOD, period + period / 4) : PERIOD;
    if (!isolate.hasEnded()) schedule(period);
  }

  private void sample(GuestThread thread) {
    // Shared code comes first, since later isolates gain by it too.
    if (!compilers.areIdle()) return;
    StackCursor frames = new StackCursor(thread);
    for (int i = 0; i < FRAMES_PER_SAMPLE; i++) {
      VmMethod method = frames.nextCompiledRoot();
      if (method != null && !isolate.owns(method) && isDue(method)) specialize(thread, method);
    }
  }

  private synchronized boolean isDue(VmMethod method) {
    return samples.merge(method, 1, Integer::sum) % SAMPLES_TO_SPECIALIZE == 0;
  }

  private static void specialize(GuestThread thread, VmMethod method) {
    VmMethod variant = thread.variants.of(method);
    InterpretedCode code = Reprofiling.start(variant);
    HotCodeListener compiler = code == null ? null : code.listener();
    if (compiler == null) return;
    compiler.requestCompilation();
    Variants.redirectTo(variant);
  }

  @Override
  public void closed() {
    Future<?> pending = nextTick;
    if (pending != null) pending.cancel(false);
  }
}
