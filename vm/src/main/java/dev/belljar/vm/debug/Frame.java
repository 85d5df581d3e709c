package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.CompiledSite;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.stack.Frames;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * One activation of a thread that is stopped or current. The locals of a compiled one are copied
 * out when they are first needed, and the copy is what the frame gets when it deoptimises.
 */
final class Frame {
  /** A handler that releases a monitor does so within so many instructions. */
  private static final int UNLOCKING_LENGTH = 3;

  private final GuestThread current;
  private final DebuggedThread owner;
  private final Position position;
  private final long start;
  private final @Nullable CompiledSite site;

  /** Whether the VM stands between this frame and the one that it has called. */
  final boolean callsThroughVm;

  private Frame(GuestThread current, DebuggedThread owner, Position position, StackCursor cursor) {
    this.current = current;
    this.owner = owner;
    this.position = position;
    start = cursor.frameStart();
    site = cursor.site();
    callsThroughVm = cursor.hasPassedEntry();
  }

  /** Up to so many of a thread's frames, the newest first. */
  static List<Frame> of(GuestThread current, DebuggedThread owner, int limit) {
    List<Frame> frames = new ArrayList<>();
    StackCursor cursor = new StackCursor(owner.guest);
    while (frames.size() < limit && cursor.next() instanceof Position position)
      frames.add(new Frame(current, owner, position, cursor));
    return frames;
  }

  static @Nullable Frame newest(GuestThread current, DebuggedThread owner) {
    List<Frame> frames = of(current, owner, 1);
    return frames.isEmpty() ? null : frames.getFirst();
  }

  VmMethod method() {
    return position.method();
  }

  int pc() {
    return position.pc();
  }

  Location location() {
    return Location.of(position);
  }

  long start() {
    return start;
  }

  boolean isNative() {
    return position.pc() == Position.NATIVE;
  }

  boolean isCompiled() {
    return site != null;
  }

  /** Whether the frame's locals can be had. */
  boolean isOpen() {
    return !isNative() && (site == null || site.values() != null);
  }

  /** What a local holds: {@code VOID} if nothing. */
  Kind kindOf(int slot) {
    MethodBody body = method().body();
    ErrorCode.INVALID_SLOT.unless(slot >= 0 && slot < body.maxLocals());
    return body.states().kindsBefore(pc())[slot];
  }

  /** The bits of a local that holds something. This may collect. */
  long get(int slot) {
    if (site == null) {
      long pointer = start + (long) slot * Frames.SLOT;
      return kindOf(slot).isWide() ? Raw.getLong(pointer) : Raw.getInt(pointer);
    }
    return owner.inspections.of(current, start, site).get(activation(), slot);
  }

  void set(int slot, Value value) {
    if (site == null) value.write(start + (long) slot * Frames.SLOT);
    else owner.inspections.of(current, start, site).set(activation(), slot, value);
  }

  /** Allocates the objects that a compiled frame has done without. It must be due to deoptimise. */
  void copyOut() {
    if (site != null && isOpen()) owner.inspections.of(current, start, site);
  }

  private int activation() {
    int count = 0;
    for (Position each = position.caller(); each != null; each = each.caller()) count++;
    return count;
  }

  /** Null in a static method, and where it cannot be had. */
  Handle receiver() {
    boolean isThere = isOpen() && !method().isStatic() && kindOf(0) == Kind.REFERENCE;
    return current.handle(isThere ? (int) get(0) : 0);
  }

  /**
   * The monitors that the frame has entered, the innermost first. Frames keep no list of them, but
   * compilers give each a handler that releases it.
   */
  List<Handle> monitors() {
    List<Handle> monitors = new ArrayList<>();
    if (!isOpen()) return monitors;
    MethodBody body = method().body();
    BitSet seen = new BitSet();
    for (Handler handler : body.handlers()) {
      if (handler.catchTypeIndex() != 0 || !handler.covers(pc())) continue;
      int end = Math.min(handler.target() + UNLOCKING_LENGTH, body.length());
      for (int at = handler.target() + 1; at < end; at++) {
        if (body.opcode(at) != Opcodes.MONITOREXIT || body.opcode(at - 1) != Opcodes.ALOAD)
          continue;
        int local = Instruction.index(body.instruction(at - 1));
        if (seen.get(local) || kindOf(local) != Kind.REFERENCE) continue;
        seen.set(local);
        Handle object = current.handle((int) get(local));
        if (!object.isNull() && Monitors.isHeld(owner.guest, object.ref())) monitors.add(object);
      }
    }
    return monitors;
  }
}
