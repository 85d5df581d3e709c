package dev.belljar.vm.interpreter;

import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.linker.Callees;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.profile.SiteProfile;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.stack.Frames;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A resolved invoke instruction, with its polymorphic inline cache. */
public final class InvokeSite {
  /**
   * A line of the inline cache: the method that receivers of one class select.
   *
   * @param presence null if the id means that class wherever the site runs
   */
  private record CacheLine(
      int classId,
      @Nullable Guard presence,
      VmMethod selected,
      SiteProfile.Row row,
      @Nullable CacheLine next) {}

  private final InterpretedCode caller;
  private final int pc;
  private final long callingMarker;
  private final CallTarget target;
  private final boolean hasReceiver;

  /** The callee, when a non-null receiver or an initialised class is all that it takes. */
  private final @Nullable VmMethod plainCallee;

  /** For a static callee, the slot of its initialised mirror. */
  private final int calleeSlot;

  /**
   * The resolved method of a virtual call, if selecting it is all the check that a receiver needs.
   */
  private final @Nullable VmMethod unchecked;

  final @Nullable Guard guard;
  final int argumentsSize;
  final int resultSize;
  private final SiteProfile profile;
  private @Nullable CacheLine cache;

  InvokeSite(GuestThread thread, InterpretedCode caller, int pc, CallTarget target) {
    this.guard = caller.guardAt(pc);
    this.caller = caller;
    this.pc = pc;
    this.profile = caller.profile.site(pc);
    this.callingMarker = caller.marker + pc + Frames.CALLING;
    this.target = target;
    int opcode = caller.body.opcode(pc);
    this.hasReceiver = opcode != Opcodes.INVOKESTATIC && opcode != Opcodes.INVOKEDYNAMIC;
    this.plainCallee =
        target instanceof CallTarget.Direct direct && direct.requiredInterface() == null
            ? Reprofiling.calleeOf(thread, caller, direct.method())
            : null;
    this.calleeSlot = plainCallee == null ? 0 : Layout.initializedSlot(plainCallee.holder().id());
    this.unchecked =
        target instanceof CallTarget.Virtual(VmMethod method, VmClass required)
                && (required == null || required == method.holder())
            ? method
            : null;
    Signature signature = caller.body.callSignature(pc);
    this.argumentsSize = signature.slots() * Frames.SLOT;
    this.resultSize = Operands.size(signature.result());
  }

  public CallTarget target() {
    return target;
  }

  /** Chooses the callee, moves the arguments to where its frame will be, and returns its code. */
  Code begin(GuestThread thread, long arguments, long calleeFp) {
    profile.increment();
    VmMethod callee = knownCallee(thread, arguments);
    if (callee == null) callee = findCallee(thread, arguments, calleeFp);
    // The usual few arguments are copied without a loop, because the host's loops are slow to
    // start.
    if (argumentsSize > 0) Raw.putInt(calleeFp, Raw.getInt(arguments));
    if (argumentsSize > 4) Raw.putInt(calleeFp + 4, Raw.getInt(arguments + 4));
    if (argumentsSize > 8) Raw.putInt(calleeFp + 8, Raw.getInt(arguments + 8));
    for (int offset = 12; offset < argumentsSize; offset += Frames.SLOT)
      Raw.putInt(calleeFp + offset, Raw.getInt(arguments + offset));
    Raw.putLong(calleeFp - Frames.MARKER_SIZE, callingMarker);
    return callee.code;
  }

  private @Nullable VmMethod knownCallee(GuestThread thread, long arguments) {
    VmMethod callee = plainCallee;
    if (!hasReceiver)
      return callee != null && Raw.UNSAFE.getIntVolatile(null, thread.base + calleeSlot) != 0
          ? callee
          : null;
    int receiver = Raw.getInt(arguments);
    if (receiver == 0) return null;
    if (callee != null) return callee;
    int classId = Raw.getInt(thread.pointer(receiver));
    for (CacheLine each = cache; each != null; each = each.next) {
      if (each.classId == classId && thread.guards.has(each.presence)) {
        each.row.increment();
        return each.selected;
      }
    }
    return profile.hasOtherClasses() && unchecked != null
        ? Dispatch.cached(thread.classes.get(classId), unchecked)
        : null;
  }

  private VmMethod findCallee(GuestThread thread, long arguments, long calleeFp) {
    caller.mark(calleeFp - caller.frameSize, pc);
    thread.top = calleeFp;
    int handles = thread.handleMark();
    try {
      if (hasReceiver && Raw.getInt(arguments) == 0)
        throw thread.raise(Exceptions.NULL_POINTER, null);
      if (target instanceof CallTarget.Virtual virtual)
        return remember(thread, arguments, Callees.virtual(thread, Raw.getInt(arguments), virtual));
      if (target instanceof CallTarget.Direct direct) {
        if (!hasReceiver) Initialization.ensure(thread, direct.method().holder());
        else
          Callees.checkReceiver(
              thread, thread.classOf(Raw.getInt(arguments)), direct.requiredInterface());
        return hasReceiver ? remember(thread, arguments, direct.method()) : direct.method();
      }
      return calleeOfHandle(thread, arguments, calleeFp);
    } finally {
      thread.releaseHandles(handles);
    }
  }

  private VmMethod calleeOfHandle(GuestThread thread, long arguments, long calleeFp) {
    int slots = argumentsSize / Frames.SLOT;
    if (target instanceof CallTarget.Linked linked) {
      long site = Callees.linkedSite(thread, caller.method(), pc, linked);
      Raw.putInt(calleeFp + argumentsSize, thread.memory.getInt(site + Layout.REFERENCE_SIZE));
      return Callees.exact(thread, thread.memory.getInt(site), slots + 1);
    }
    if (target == CallTarget.Intrinsic.INVOKE_BASIC)
      return Callees.basic(thread, Raw.getInt(arguments), slots);
    int member = Raw.getInt(arguments + argumentsSize - Frames.SLOT);
    return target == CallTarget.Intrinsic.LINK_TO_EXACT
        ? Callees.exact(thread, member, slots - 1)
        : Callees.selected(thread, Raw.getInt(arguments), member, slots - 1);
  }

  private VmMethod remember(GuestThread thread, long arguments, VmMethod selected) {
    SiteProfile.Row row = caller.noteClass(thread, pc, Raw.getInt(arguments));
    if (row == null) return selected;
    VmMethod callee = Reprofiling.calleeOf(thread, caller, selected);
    boolean needsGuard =
        row.type().sharing() == Sharing.CACHED && !thread.isolate().owns(caller.method());
    Guard presence = needsGuard ? row.type().presence() : null;
    if (thread.guards.has(presence))
      cache = new CacheLine(row.type().id(), presence, callee, row, cache);
    return callee;
  }
}
