package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.stack.Frames;
import dev.belljar.vm.stack.StackCursor;
import dev.belljar.vm.stack.ThreadDebugger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Works out the events that one thread's newest frame causes, and reports them. */
final class FrameEvents {
  private final DebugAgent agent;
  private final DebuggedThread thread;
  private final GuestThread guest;

  /** The exception that is on its way to a handler, and needs no second look. */
  private HostRoots.@Nullable Root seenException;

  /** The start of the frame whose last instruction was a jump, or zero. */
  private long jumpingFrame;

  FrameEvents(DebugAgent agent, DebuggedThread thread) {
    this.agent = agent;
    this.thread = thread;
    guest = thread.guest;
  }

  /** Until the region is closed, the thread runs a method that the debugger has invoked. */
  Region nested() {
    HostRoots.Root seen = seenException;
    long jumping = jumpingFrame;
    seenException = null;
    jumpingFrame = 0;
    return () -> {
      seenException = seen;
      jumpingFrame = jumping;
    };
  }

  private Frame frame() {
    return Objects.requireNonNull(Frame.newest(guest, thread));
  }

  void before(VmMethod method, long fp, int pc, long sp) {
    // A loop may start at the method's first instruction.
    boolean isEntry = pc == Location.entryOf(method) && jumpingFrame != fp;
    int opcode = method.body().opcode(pc);
    jumpingFrame = Instruction.isBranch(opcode) || Instruction.isSwitch(opcode) ? fp : 0;
    boolean isStop = agent.stops.in(method).get(pc);
    if (!isStop && !thread.stepsThrough(method, fp)) return;

    Frame frame = frame();
    List<Event> together = new ArrayList<>();
    if (isStop && isEntry) together.add(eventIn(frame, EventKind.METHOD_ENTRY));
    if (thread.step() instanceof Step step && step.endsAt(frame))
      together.add(eventIn(frame, EventKind.SINGLE_STEP));
    if (isStop) together.add(eventIn(frame, EventKind.BREAKPOINT));
    agent.report(guest, DebuggedThread.Halt.IN_FRAME, together);

    // The debugger may have set a watchpoint meanwhile, or have ended the frame.
    if (!agent.stops.in(method).get(pc) || thread.isLeaving()) return;
    if (Stops.fieldEventOf(opcode) instanceof EventKind kind) access(frame, kind, sp);
    else if (Instruction.isReturn(frame.location().opcode()))
      exit(frame, operand(method.signature().result(), sp));
  }

  private Event eventIn(Frame frame, EventKind kind) {
    return Event.in(frame, kind, thread, _ -> {});
  }

  /** The value that ends at {@code sp}. */
  private static long operand(Kind kind, long sp) {
    if (kind == Kind.VOID) return 0;
    return kind.isWide() ? Raw.getLong(sp - 2 * Frames.SLOT) : Raw.getInt(sp - Frames.SLOT);
  }

  /** Writes a value that has to outlast the collections before then. */
  private Consumer<PacketWriter> writerOf(Kind kind, long bits) {
    if (kind != Kind.REFERENCE) return out -> out.value(kind, bits);
    Handle object = guest.handle((int) bits);
    return out -> out.taggedObject(object.ref());
  }

  void exit(Frame frame, long result) {
    var value = writerOf(frame.method().signature().result(), result);
    agent.report(
        guest,
        DebuggedThread.Halt.IN_FRAME,
        List.of(
            eventIn(frame, EventKind.METHOD_EXIT),
            Event.in(frame, EventKind.METHOD_EXIT_WITH_RETURN_VALUE, thread, value)));
  }

  private void access(Frame frame, EventKind kind, long sp) {
    if (!agent.isRequested(kind)) return;
    VmField field;
    try {
      field = Resolver.resolveField(guest, frame.method(), frame.pc());
    } catch (LinkageFailure failure) {
      throw guest.raise(failure);
    }
    if (field.isStatic()) Initialization.ensure(guest, field.source());
    Kind stored = kind == EventKind.FIELD_ACCESS ? Kind.VOID : field.kind();
    long belowValue = sp - (long) stored.slots() * Frames.SLOT;
    Handle object = guest.handle(field.isStatic() ? 0 : (int) operand(Kind.REFERENCE, belowValue));
    if (!field.isStatic() && object.isNull()) return;
    var value = writerOf(stored, operand(stored, sp));
    Event event =
        Event.in(
            frame,
            kind,
            thread,
            out -> {
              out.taggedType(field.holder());
              out.field(field);
              out.taggedObject(object.ref());
              if (stored != Kind.VOID) value.accept(out);
            });
    event.field = field;
    event.instance = object;
    agent.report(guest, DebuggedThread.Halt.IN_FRAME, List.of(event));
  }

  boolean hasSeen(@Ref int throwable) {
    return seenException != null && seenException.get() == throwable;
  }

  void forgetException() {
    if (seenException != null) seenException.clear();
  }

  private void see(@Ref int throwable) {
    if (seenException == null) seenException = guest.isolate().registry().weakRoots().add(0);
    seenException.set(throwable);
  }

  /** Reports the pending exception if it is new. It stays pending. */
  void unwinding() {
    if (!agent.stops.watchesExceptions() || hasSeen(guest.pendingException())) return;
    try (var _ = guest.scope()) {
      Handle throwable = guest.handle(guest.takeException());
      see(throwable.ref());
      Frame frame = frame();
      if (exceptionEvent(frame, throwable) instanceof Event event) {
        if (!frame.isCompiled()) event.instance = frame.receiver();
        var where = frame.isNative() ? DebuggedThread.Halt.IN_VM : DebuggedThread.Halt.IN_FRAME;
        agent.report(guest, where, List.of(event));
      }
      var _ = guest.raise(throwable);
    }
  }

  boolean wantsThrow(Handle throwable) {
    Event event = exceptionEvent(frame(), throwable);
    if (event != null && agent.session() instanceof Session session && session.isAffectedBy(event))
      return true;
    see(throwable.ref());
    return false;
  }

  /** Null if a synchronized method only passes the exception on. */
  private @Nullable Event exceptionEvent(Frame frame, Handle throwable) {
    if (!frame.isNative()
        && frame.method().body().opcode(frame.pc()) == Opcodes.ATHROW
        && !Location.startsAt(frame.method(), frame.pc())) return null;
    Location handler = findHandler(throwable.type());
    Event event = new Event(EventKind.EXCEPTION, thread);
    // HotSpot gives this one event an offset in a native method too.
    Location place = new Location(frame.method(), Math.max(0, frame.location().bci()));
    event.location = place;
    event.type = frame.method().holder();
    event.exception = throwable.type();
    event.isCaught = handler != null;
    event.details =
        out -> {
          out.location(place);
          out.taggedObject(throwable.ref());
          out.location(handler);
        };
    return event;
  }

  /** As on HotSpot, a {@code finally} block catches, and the search goes on past the VM's calls. */
  private @Nullable Location findHandler(VmClass thrown) {
    StackCursor cursor = new StackCursor(guest);
    for (Position at = cursor.next(); at != null; at = cursor.next()) {
      CodeAttribute code = at.method().info().code();
      if (code == null || at.pc() == Position.NATIVE) continue;
      for (ExceptionHandler each : code.handlers()) {
        if (at.bci() < each.startPc() || at.bci() >= each.endPc()) continue;
        int index = each.catchTypeIndex();
        if (index == 0 || extendsNamed(thrown, at.method().source().pool().className(index)))
          return new Location(at.method(), each.handlerPc());
      }
    }
    return null;
  }

  private static boolean extendsNamed(VmClass type, String name) {
    for (VmClass each = type; each != null; each = each.superclass())
      if (each.name().equals(name)) return true;
    return false;
  }

  void using(ThreadDebugger.MonitorUse use, Handle monitor, long detail) {
    EventKind kind =
        switch (use) {
          case ENTERING -> EventKind.MONITOR_CONTENDED_ENTER;
          case ENTERED -> EventKind.MONITOR_CONTENDED_ENTERED;
          case WAITING -> EventKind.MONITOR_WAIT;
          case WAITED -> EventKind.MONITOR_WAITED;
        };
    if (!agent.isRequested(kind) || !(Frame.newest(guest, thread) instanceof Frame frame)) return;
    // A compiled frame that is looked into must deoptimise.
    agent.suspensions.update(thread);
    Event event = eventIn(frame, kind);
    if (kind == EventKind.MONITOR_WAIT || kind == EventKind.MONITOR_WAITED)
      event.type = monitor.type();
    event.details =
        out -> {
          out.taggedObject(monitor.ref());
          out.location(frame.location());
          if (kind == EventKind.MONITOR_WAIT) out.writeLong(detail);
          if (kind == EventKind.MONITOR_WAITED) out.writeBoolean(detail != 0);
        };
    agent.report(guest, DebuggedThread.Halt.IN_VM, List.of(event));
  }
}
