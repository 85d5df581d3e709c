package dev.belljar.vm.stack;

import dev.belljar.vm.bytecode.Progress;
import dev.belljar.vm.classes.CompiledSite;
import dev.belljar.vm.classes.CompiledSites;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Raw;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Walks a thread's stack from the newest frame to the oldest, for the collector, stack traces and
 * caller checks alike. The thread must be the current one, or stopped at a safepoint.
 */
public final class StackCursor {
  private static final int[] NO_SLOTS = {};

  private final ThreadContext thread;
  private long fp;
  private long marker;
  private @Nullable Position position;
  private @Nullable CompiledSite site;
  private boolean hasPassedEntry;

  public StackCursor(ThreadContext thread) {
    this.thread = thread;
    this.fp = thread.top;
  }

  /** Moves to the next activation, inlined ones included. Returns null past the oldest. */
  public @Nullable Position next() {
    if (position != null) position = position.caller();
    hasPassedEntry = false;
    while (position == null && nextFrame()) {
      position = positionOfFrame();
      hasPassedEntry |= Frames.kind(marker) == Frames.ENTRY;
    }
    return position;
  }

  /** The start of the current activation's frame. */
  public long frameStart() {
    return fp;
  }

  /** Null unless the current activation is compiled. */
  public @Nullable CompiledSite site() {
    return site;
  }

  /** Whether it was the VM that called the activation before the current one. */
  public boolean hasPassedEntry() {
    return hasPassedEntry;
  }

  /** The references in the current activation's frame, which inlined ones share. */
  public int[] references() {
    int[] references = referenceSlots().clone();
    for (int i = 0; i < references.length; i++)
      references[i] = Raw.getInt(fp + (long) references[i] * Frames.SLOT);
    return references;
  }

  /** Replaces each reference in the remaining frames. */
  public void updateReferences(IntUnaryOperator update) {
    while (nextFrame()) {
      for (int slot : referenceSlots()) {
        long pointer = fp + (long) slot * Frames.SLOT;
        Raw.putInt(pointer, update.applyAsInt(Raw.getInt(pointer)));
      }
    }
  }

  /** Presents the classes whose methods run in the remaining frames, some more than once. */
  public void forEachClass(Consumer<VmClass> action) {
    while (nextFrame()) {
      if (Frames.kind(marker) == Frames.ENTRY) continue;
      action.accept(method().holder());
      for (Position each = positionOfFrame(); each != null; each = each.caller()) {
        action.accept(each.method().holder());
      }
    }
  }

  /**
   * Moves to the next frame, and returns the method that it was compiled for. Returns null if it is
   * not compiled, or runs a variant.
   */
  public @Nullable VmMethod nextCompiledRoot() {
    return nextFrame() && site != null && !CompiledSites.isOfVariant(Frames.detail(marker))
        ? method()
        : null;
  }

  private boolean nextFrame() {
    if (fp == thread.stackBase) return false;
    marker = Raw.getLong(fp - Frames.MARKER_SIZE);
    site =
        Frames.kind(marker) == Frames.COMPILED
            ? CompiledSites.find(thread, method(), Frames.detail(marker))
            : null;
    if (site != null) fp -= site.frameSize();
    else if (Frames.kind(marker) == Frames.INTERPRETED)
      fp -= Frames.interpretedSize(method().body());
    else fp -= Frames.kind(marker) == Frames.NATIVE ? Frames.NATIVE_SIZE : Frames.ENTRY_SIZE;
    if (fp < thread.stackBase)
      throw new IllegalStateException("The stack walk ran past the oldest frame");
    return true;
  }

  private VmMethod method() {
    return thread.classes.method(Frames.methodId(marker));
  }

  private @Nullable Position positionOfFrame() {
    if (site != null) return site.position();
    return switch (Frames.kind(marker)) {
      case Frames.INTERPRETED ->
          Frames.progress(marker) == Progress.HANDED_OVER
              ? null
              : new Position(method(), Frames.pc(marker), null);
      case Frames.NATIVE -> new Position(method(), Position.NATIVE, null);
      default -> null;
    };
  }

  private int[] referenceSlots() {
    if (site != null) return site.referenceSlots();
    if (Frames.kind(marker) != Frames.INTERPRETED) return NO_SLOTS;
    return method().body().states().referenceSlots(Frames.pc(marker), Frames.progress(marker));
  }
}
