package dev.belljar.vm.compiler;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.interpreter.HotCodeListener;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.Reprofiling;
import dev.belljar.vm.profile.MethodProfile;
import dev.belljar.vm.runtime.GuestThread;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides when one method, or one of its loops, is worth compiling. */
final class MethodCompiler implements HotCodeListener {
  /** A method that finds the compiler threads busy asks again after so many calls. */
  private static final int CALLS_BEFORE_RETRY = 256;

  private final Tiering tiering;
  private final InterpretedCode code;

  /** By OSR pc. Null until the method first gets hot, as most never do. */
  private @Nullable Map<Integer, EntryPoint> entryPoints;

  /** Of an optional variant: whether it is to be compiled, and how much of it was the last time. */
  private volatile boolean isRequested;

  private int compiledInstructions;

  MethodCompiler(Tiering tiering, InterpretedCode code) {
    this.tiering = tiering;
    this.code = code;
  }

  @Override
  public void methodIsHot(GuestThread thread) {
    if (code.isOptional()) {
      finishProfile(thread);
      return;
    }
    Thresholds thresholds = tiering.thresholds;
    MethodProfile profile = code.profile;
    if (thresholds.speculates()) code.endStartUp();
    int needed;
    boolean wasHot = thresholds.inBackground() && HotList.lists(thread.isolate(), code.method());
    int least = wasHot ? thresholds.listedHeat() : thresholds.methodHeat();
    if (profile.heat() < least) needed = least;
    else if (profile.invocations < thresholds.callsDespiteOsr() && hasCode())
      needed = profile.heat() + thresholds.methodHeat();
    else if (tiering.threads.haveRoomForMethod())
      needed = wasHot ? least : thresholds.heatFor(profile.instructionsReached());
    else needed = profile.heat() + CALLS_BEFORE_RETRY;
    code.heatThreshold = profile.heat() < needed ? needed : Integer.MAX_VALUE;
    if (profile.heat() >= needed) entryPoint(Graph.NOT_OSR).compile(thread);
  }

  private void finishProfile(GuestThread thread) {
    Reprofiling.stop(code);
    if (!isRequested || !tiering.threads.haveRoomForMethod()) return;
    isRequested = false;
    compiledInstructions = code.profile.instructionsReached();
    entryPoint(Graph.NOT_OSR).compile(thread);
  }

  /**
   * A variant that has been compiled is asked for again if it keeps deoptimising into shared code.
   */
  @Override
  public void requestCompilation() {
    if (!code.isOptional()) return;
    isRequested =
        code.profile.instructionsReached() > compiledInstructions || compiledInstructions == 0;
    if (isRequested) code.method().setCode(code);
    else Reprofiling.stop(code);
  }

  @Override
  public @Nullable Code loopIsHot(GuestThread thread, int pc) {
    if (code.isOptional() || code.profile.loopCounts[pc] < tiering.thresholds.loopIterations())
      return null;
    EntryPoint entry = entryPoint(pc);
    if (entry.code() == null && tiering.threads.haveRoomForLoop()) entry.compile(thread);
    return entry.code();
  }

  private synchronized EntryPoint entryPoint(int osrPc) {
    if (entryPoints == null) entryPoints = new HashMap<>(2);
    EntryPoint entry = entryPoints.get(osrPc);
    if (entry == null)
      entryPoints.put(osrPc, entry = new EntryPoint(tiering, code, osrPc, tiering.targetFor(this)));
    return entry;
  }

  @Override
  public synchronized void invalidate(@Nullable Set<VmClass> changed) {
    if (entryPoints == null) return;
    for (Iterator<EntryPoint> all = entryPoints.values().iterator(); all.hasNext(); )
      if (all.next().invalidate(changed)) all.remove();
  }

  private synchronized boolean hasCode() {
    if (entryPoints == null) return false;
    for (EntryPoint each : entryPoints.values()) if (each.code() != null) return true;
    return false;
  }
}
