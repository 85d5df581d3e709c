package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.posix.Entropy;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The guest state that a compilation may take for constant. Code that one isolate owns may rely on
 * that isolate's heap. Shared code may rely only on the boot snapshot, from which all isolates
 * start.
 */
public final class KnownHeap {
  private final @Nullable Memory memory;
  private final ClassTable classes;
  private final IntPredicate frozen;
  private final boolean live;

  private KnownHeap(
      @Nullable Memory memory, ClassTable classes, IntPredicate frozen, boolean live) {
    this.live = live;
    this.memory = memory;
    this.classes = classes;
    this.frozen = frozen;
  }

  public static KnownHeap forCodeOf(GuestThread thread, VmMethod root) {
    if (thread.isolate().owns(root)) {
      IntPredicate frozen = thread.isolate().heap()::isFrozen;
      // A hot swap moves the objects that gain fields.
      if (thread.isolate().options().swappable())
        frozen = frozen.and(object -> thread.classOf(object).isOfImage());
      return new KnownHeap(thread.memory, thread.classes, frozen, true);
    }
    Memory snapshot = thread.engine().commonMemory();
    // Code does not mask a constant, so a reference that a guest has forged must not become one.
    return new KnownHeap(
        snapshot,
        thread.classes,
        object -> snapshot != null && Layout.address(object) < snapshot.size(),
        false);
  }

  /** The mirror of a class, or null unless the class is known to be initialised. */
  @Ref
  int initializedMirror(VmClass type) {
    return memory == null ? 0 : memory.getInt(Layout.initializedSlot(type.id()));
  }

  @Ref
  int mirror(VmClass type) {
    return memory == null ? 0 : memory.getInt(Layout.mirrorSlot(type.id()));
  }

  /** Reads a field of an object that came from this heap. */
  long read(Kind kind, @Ref int object, long offset) {
    return Objects.requireNonNull(memory).get(kind, Layout.address(object) + offset);
  }

  VmClass classOf(@Ref int object) {
    return classes.get((int) read(Kind.INT, object, Layout.CLASS_ID));
  }

  VmClass mirrored(@Ref int mirror) {
    return classes.get((int) read(Kind.INT, mirror, Layout.MIRRORED_CLASS_ID));
  }

  /** Whether the object never moves, so that code may embed its reference. */
  boolean isFrozen(@Ref int object) {
    return frozen.test(object);
  }

  /** Whether this is the heap that the code will run in, rather than a snapshot. */
  boolean isLive() {
    return live;
  }

  /**
   * Stamps an object that may move with a random number, unless it has one, and returns its stamp.
   */
  long stamp(@Ref int object, int offset) {
    long fresh = Entropy.nextLong() | 1;
    long earlier =
        Objects.requireNonNull(memory)
            .compareAndExchangeLong(Layout.address(object) + offset, 0, fresh);
    return earlier == 0 ? fresh : earlier;
  }
}
