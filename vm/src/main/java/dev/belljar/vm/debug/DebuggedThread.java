package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.stack.Frames;
import dev.belljar.vm.stack.StackCursor;
import dev.belljar.vm.stack.ThreadDebugger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One thread as its debugger sees it: how it halts, and what it is told to do meanwhile. {@link
 * FrameEvents} works out what it has to report.
 */
final class DebuggedThread implements ThreadDebugger {
  /** Where a thread has halted. */
  enum Halt {
    /** Before an instruction, or with an exception, so that its newest frame can be ended. */
    IN_FRAME,
    /** Within the VM's work for a frame, or in a native method. */
    IN_VM
  }

  final GuestThread guest;
  final Inspections inspections = new Inspections();
  private final DebugAgent agent;
  private final FrameEvents events;

  /** Only {@link Suspensions} changes it. */
  volatile int suspendCount;

  /** Frame ids are good only while this stays the same. */
  final AtomicInteger frameGeneration = new AtomicInteger(1);

  private volatile @Nullable Halt halt;

  /** Whether an event has halted the thread. Only then can it invoke methods. */
  private volatile boolean isAtEvent;

  /** Whether the thread has something to do before its next instruction. */
  private volatile boolean isAlerted;

  // What the debugger has asked for.
  private volatile @Nullable Step step;
  private volatile @Nullable Invocation invocation;
  private volatile @Nullable Value earlyResult;
  private volatile @Nullable Value asynchronous;
  private volatile boolean isPopping;

  // Only the thread itself uses these.
  private @Nullable Value result;
  private @Nullable List<Value> poppedArguments;

  DebuggedThread(DebugAgent agent, GuestThread guest) {
    this.agent = agent;
    this.guest = guest;
    events = new FrameEvents(agent, this);
  }

  /** Null if the {@code Thread} is not alive. */
  static @Nullable DebuggedThread runnerOf(GuestThread current, Handle object) {
    GuestThread runner = ThreadLife.runnerOf(current, object.ref());
    return runner == null ? null : (DebuggedThread) runner.debugger;
  }

  boolean isVirtual() {
    return guest.threadObject != 0 && ThreadLife.isVirtual(guest, guest.threadObject);
  }

  @Nullable Step step() {
    return step;
  }

  /** The thread must be halted or waiting, unless the step is null. */
  void setStep(@Nullable Step next) {
    step = next;
    agent.suspensions.update(this);
  }

  /** Takes note of a change, and returns whether the thread must run no compiled code. */
  boolean review() {
    isAlerted = suspendCount > 0 || isPopping || earlyResult != null || asynchronous != null;
    return isAlerted || (step instanceof Step under && under.entersCalls());
  }

  boolean isHalted() {
    return halt != null;
  }

  /** Whether the thread will halt as soon as it wakes. It must be stopped, or current. */
  boolean isWaiting() {
    if (guest.awaitedMonitor != null || guest.awaitedClass != null) return true;
    Position newest = new StackCursor(guest).next();
    return newest == null || newest.pc() == Position.NATIVE;
  }

  @Override
  public void resuming() {
    if (suspendCount == 0 || halt != null || guest.top == guest.stackBase) return;
    if (guest.isolate().collector().isCurrentThreadsTurn() || !isWaiting()) return;
    halt(Halt.IN_VM, null);
  }

  /**
   * Halts for as long as the thread is suspended, and does what the debugger asks meanwhile.
   *
   * @param report sends an event, which may suspend the thread
   */
  void halt(Halt where, @Nullable Runnable report) {
    Halt outer = halt;
    halt = where;
    isAtEvent = report != null;
    try {
      if (report != null) report.run();
      while (staysHalted(where)) {
        if (suspendCount > 0) guest.sleep(0);
        else if (hasInvocationToBegin()) invoke(where);
      }
    } finally {
      halt = outer;
      isAtEvent = false;
    }
  }

  private boolean staysHalted(Halt where) {
    if (isPopping && where == Halt.IN_FRAME) return false;
    if (suspendCount > 0 || hasInvocationToBegin()) return true;
    // The agent raises the count and then reads the halt. Doing the opposite here means that it
    // never takes a thread for halted which goes on to run.
    halt = null;
    if (suspendCount == 0) return false;
    halt = where;
    return true;
  }

  private boolean hasInvocationToBegin() {
    return invocation instanceof Invocation asked && !asked.hasBegun;
  }

  /** What is under way in the halted frame waits until the invoked method has returned. */
  private void invoke(Halt where) {
    Invocation asked = Objects.requireNonNull(invocation);
    Step interrupted = step;
    Value early = earlyResult;
    asked.hasBegun = true;
    earlyResult = null;
    halt = null;
    isAtEvent = false;
    setStep(null);
    try (var _ = guest.scope();
        var _ = events.nested()) {
      Runnable reply = asked.run(this);
      earlyResult = early;
      halt = where;
      isAtEvent = true;
      invocation = null;
      if (interrupted != null && step == null && asked.session.hasRequestFor(interrupted))
        step = interrupted;
      agent.suspensions.update(this);
      reply.run();
    }
  }

  /** The invocation starts once the thread is resumed. */
  void order(Invocation next) {
    ErrorCode.ALREADY_INVOKING.unless(invocation == null);
    ErrorCode.INVALID_THREAD.unless(isAtEvent && suspendCount > 0);
    invocation = next;
  }

  /** Has the newest frame return this as soon as the thread is resumed. */
  void orderReturn(Value value) {
    ErrorCode.OPAQUE_FRAME.unless(halt == Halt.IN_FRAME);
    earlyResult = value;
    agent.suspensions.update(this);
  }

  /** Has the thread throw at its next instruction. */
  void orderThrow(Value throwable) {
    asynchronous = throwable;
    agent.suspensions.update(this);
  }

  /** Has the thread leave its newest frame, and waits until it has halted again at the call. */
  void pop(GuestThread current) {
    ErrorCode.OPAQUE_FRAME.unless(halt == Halt.IN_FRAME);
    isPopping = true;
    agent.suspensions.update(this);
    guest.wake();
    while (isPopping) current.sleep(TimeUnit.MICROSECONDS.toNanos(100));
  }

  @Override
  public boolean traces(VmMethod method, long fp) {
    return isAlerted || result != null || stepsThrough(method, fp) || hasStops(method);
  }

  private boolean hasStops(VmMethod method) {
    return !agent.stops.in(method).isEmpty();
  }

  @Override
  public boolean stepsThrough(VmMethod method, long fp) {
    return step instanceof Step under && under.follows(method, fp);
  }

  @Override
  public void before(VmMethod method, long fp, int pc, long sp) {
    if (!Location.startsAt(method, pc)) return;
    if (isPopping) haltAfterPop();
    else events.before(method, fp, pc, sp);
    if (suspendCount > 0 && !isPopping) halt(Halt.IN_FRAME, null);
    if (isAlerted && !endsFrame()) throwIfAsked();
  }

  /** Whether the agent waits for this thread, and so reads no commands. */
  boolean isPopping() {
    return isPopping;
  }

  private void haltAfterPop() {
    if (step instanceof Step under) under.startFrom(Frame.newest(guest, this));
    halt(
        Halt.IN_FRAME,
        () -> {
          frameGeneration.incrementAndGet();
          isPopping = false;
          agent.suspensions.update(this);
        });
  }

  /** Whether the newest frame is to run no more of its code. */
  boolean isLeaving() {
    return isPopping || earlyResult != null;
  }

  /** Prepares the return of the newest frame, if the debugger has asked for that. */
  private boolean endsFrame() {
    if (!isLeaving()) return false;
    Frame frame = Objects.requireNonNull(Frame.newest(guest, this));
    if (earlyResult instanceof Value early && !isPopping) events.exit(frame, early.bits());
    for (Handle monitor : frame.monitors()) Monitors.tryExit(guest, monitor.ref());
    if (isPopping) poppedArguments = argumentsOf(frame);
    result = isPopping || earlyResult == null ? new Value(guest, Kind.INT, 0) : earlyResult;
    earlyResult = null;
    agent.suspensions.update(this);
    return true;
  }

  /** As on HotSpot, the call is repeated with the values that its parameters have by now. */
  private List<Value> argumentsOf(Frame frame) {
    List<Value> arguments = new ArrayList<>();
    Signature signature = frame.method().signature();
    for (int i = 0, slot = 0; i < signature.count(); slot += signature.argument(i++).slots()) {
      Kind kind = signature.argument(i).onStack();
      arguments.add(new Value(guest, kind, frame.kindOf(slot) == kind ? frame.get(slot) : 0));
    }
    return arguments;
  }

  private void throwIfAsked() {
    Value throwable = asynchronous;
    if (throwable == null) return;
    asynchronous = null;
    agent.suspensions.update(this);
    throw guest.raise((int) throwable.bits());
  }

  @Override
  public boolean isReturning() {
    return result != null;
  }

  @Override
  public long takeResult() {
    Value value = Objects.requireNonNull(result);
    result = null;
    long bits = value.bits();
    value.release();
    return bits;
  }

  @Override
  public boolean hasPoppedCallee() {
    return poppedArguments != null && result == null;
  }

  @Override
  public long restoreArguments(VmMethod method, long fp, int pc) {
    MethodBody body = method.body();
    long sp = fp + (long) body.states().kindsBefore(pc).length * Frames.SLOT;
    long slot = sp - (long) body.callSignature(pc).slots() * Frames.SLOT;
    for (Value argument : Objects.requireNonNull(poppedArguments)) {
      // The callee of a dynamic call site may have had one more argument.
      if (slot < sp) argument.write(slot);
      slot += (long) argument.kind.slots() * Frames.SLOT;
      argument.release();
    }
    poppedArguments = null;
    return sp;
  }

  @Override
  public void unwinding(long fp) {
    inspections.dropFrom(fp + 1);
    if (poppedArguments != null) {
      // The caller has failed to deoptimise, so there is no call to go back to.
      poppedArguments = null;
      isPopping = false;
    }
    try {
      throwIfAsked();
    } catch (GuestException replacement) {
      // It is pending now, in place of the exception with which a wait has ended.
    }
    events.unwinding();
    if (step instanceof Step under && !isLeaving())
      under.noteException(Objects.requireNonNull(Frame.newest(guest, this)));
    if (endsFrame()) guest.takeException();
  }

  @Override
  public void throwing() {
    events.forgetException();
  }

  @Override
  public boolean wantsThrow(@Ref int throwable) {
    return events.wantsThrow(guest.handle(throwable));
  }

  @Override
  public boolean hasSeen(@Ref int throwable) {
    return events.hasSeen(throwable);
  }

  @Override
  public @Nullable InspectedFrame deoptimizing(long top, long marker) {
    if (step instanceof Step under) under.noteDeoptimization(top);
    inspections.releaseSpent();
    return inspections.take(top, marker);
  }

  @Override
  public void using(MonitorUse use, @Ref int object, long detail) {
    events.using(use, guest.handle(object), detail);
  }

  @Override
  public void started() {
    agent.report(guest, Halt.IN_VM, List.of(new Event(EventKind.THREAD_START, this)));
  }

  @Override
  public void ending() {
    agent.report(guest, Halt.IN_VM, List.of(new Event(EventKind.THREAD_DEATH, this)));
    // The thread may go on with another Thread, as it does for virtual ones.
    asynchronous = null;
    inspections.dropFrom(guest.stackBase);
    inspections.releaseSpent();
    if (step != null) setStep(null);
  }

  /** An exception is leaving a native method, whose frame is the newest. */
  void leavingNative() {
    events.unwinding();
  }
}
