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

/**
 * A resolved invoke instruction, with its polymorphic inline cache. In a large program a call is
 * mostly a chain of cache misses, so the site itself has all that the <em>usual</em> call needs:
 * one to a fixed callee, or on the first class of receiver that it met.
 */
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

  private static final int NO_CLASS = -1;
  private static final int NOT_NARROW = -1;

  private final InterpretedCode caller;
  private final int pc;
  private final long callingMarker;
  private final CallTarget target;
  private final boolean hasReceiver;

  /** Whether a non-null receiver or an initialised class is all that the usual callee takes. */
  private final boolean isPlain;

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

  /** The number of arguments, if the callee takes them as they are and each has one slot. */
  private final int narrowCount;

  /** Written once, after the three fields below. */
  private volatile int usualClassId = NO_CLASS;

  private @Nullable VmMethod usualCallee;
  private @Nullable Guard usualPresence;
  private SiteProfile.@Nullable Row usualRow;

  /** A guess at the callee's code, from which the processor goes on while it loads the callee. */
  private @Nullable Code usualCode;

  /** The other classes. */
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
    this.usualCallee =
        target instanceof CallTarget.Direct direct && direct.requiredInterface() == null
            ? Reprofiling.calleeOf(thread, caller, direct.method())
            : null;
    this.isPlain = usualCallee != null;
    this.calleeSlot = usualCallee == null ? 0 : Layout.initializedSlot(usualCallee.holder().id());
    this.unchecked =
        target instanceof CallTarget.Virtual(VmMethod method, VmClass required)
                && (required == null || required == method.holder())
            ? method
            : null;
    Signature signature = caller.body.callSignature(pc);
    this.argumentsSize = signature.slots() * Frames.SLOT;
    this.resultSize = Operands.size(signature.result());
    boolean callsMethod =
        target instanceof CallTarget.Direct || target instanceof CallTarget.Virtual;
    this.narrowCount = callsMethod && signature.isNarrow() ? signature.count() : NOT_NARROW;
  }

  public CallTarget target() {
    return target;
  }

  /** Counts the call, and returns the code of its callee. */
  Code select(GuestThread thread, long arguments, long calleeFp) {
    profile.increment();
    if (isUsual(thread, arguments) && usualCallee instanceof VmMethod callee) {
      if (usualRow != null) usualRow.increment();
      Code guess = usualCode;
      if (guess != null && guess == callee.code) return guess;
      return usualCode = callee.code;
    }
    VmMethod callee = cachedCallee(thread, arguments);
    return (callee != null ? callee : findCallee(thread, arguments, calleeFp)).code;
  }

  private boolean isUsual(GuestThread thread, long arguments) {
    if (!hasReceiver)
      return isPlain && Raw.UNSAFE.getIntVolatile(null, thread.base + calleeSlot) != 0;
    int receiver = Raw.getInt(arguments);
    if (receiver == 0) return false;
    return isPlain
        || (Raw.getInt(thread.pointer(receiver)) == usualClassId
            && thread.guards.has(usualPresence));
  }

  private @Nullable VmMethod cachedCallee(GuestThread thread, long arguments) {
    if (!hasReceiver || Raw.getInt(arguments) == 0) return null;
    int classId = Raw.getInt(thread.pointer(Raw.getInt(arguments)));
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

  /** Runs the code that {@link #select} gave, and returns its result. */
  long call(GuestThread thread, Code callee, long arguments, long calleeFp) {
    Raw.putLong(calleeFp - Frames.MARKER_SIZE, callingMarker);
    if (callee instanceof InterpretedCode interpreted) {
      if (interpreted.isTrivial && thread.debugger == null) {
        long result = TrivialMethods.tryRun(thread, interpreted.quick, arguments);
        if (result != TrivialMethods.DECLINED) return result;
      }
      return interpreted.enter(thread, moveArguments(arguments, calleeFp));
    }
    // Other code takes its arguments in registers.
    return switch (narrowCount) {
      case 0 -> callee.call0(thread, calleeFp);
      case 1 -> callee.call1(thread, calleeFp, Raw.getInt(arguments));
      case 2 -> callee.call2(thread, calleeFp, Raw.getInt(arguments), Raw.getInt(arguments + 4));
      case 3 ->
          callee.call3(
              thread,
              calleeFp,
              Raw.getInt(arguments),
              Raw.getInt(arguments + 4),
              Raw.getInt(arguments + 8));
      default -> callee.enter(thread, moveArguments(arguments, calleeFp));
    };
  }

  private long moveArguments(long arguments, long calleeFp) {
    // The usual few are copied without a loop, because the host's loops are slow to start.
    if (argumentsSize > 0) Raw.putInt(calleeFp, Raw.getInt(arguments));
    if (argumentsSize > 4) Raw.putInt(calleeFp + 4, Raw.getInt(arguments + 4));
    if (argumentsSize > 8) Raw.putInt(calleeFp + 8, Raw.getInt(arguments + 8));
    for (int offset = 12; offset < argumentsSize; offset += Frames.SLOT)
      Raw.putInt(calleeFp + offset, Raw.getInt(arguments + offset));
    return calleeFp;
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
    if (thread.guards.has(presence)) addToCache(row, presence, callee);
    return callee;
  }

  private synchronized void addToCache(
      SiteProfile.Row row, @Nullable Guard presence, VmMethod callee) {
    if (usualCallee != null) {
      cache = new CacheLine(row.type().id(), presence, callee, row, cache);
      return;
    }
    usualCallee = callee;
    usualPresence = presence;
    usualRow = row;
    usualClassId = row.type().id();
  }
}
