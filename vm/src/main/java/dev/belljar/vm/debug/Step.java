package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.stack.StackCursor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * A thread's step, by the rules of HotSpot's agent. Frames are compared by their places on the
 * stack, which grows upwards. Deeper frames run at full speed, unless the step goes into calls.
 */
final class Step {
  private static final int INTO = 0;
  private static final int OUT = 2;

  final DebuggedThread thread;
  private final boolean isByLine;
  private final int depth;
  private Predicate<VmMethod> admits = _ -> true;

  // Where the step has started.
  private @Nullable VmMethod method;
  private long frameStart;
  private int line;
  private boolean hasLeft;

  /** Frames from here on link an instruction, which a step does not show. */
  private long hiddenFrom = Long.MAX_VALUE;

  /**
   * HotSpot turns stepping off in a call that it need not follow. If a method's entry or a handler
   * turns it on again, it passes over the first instruction. Debuggers show the lines that follow.
   */
  private boolean isOff;

  private boolean isCatching;

  // The last answer of admits, which the thread asks for again and again.
  private @Nullable VmMethod lastAsked;
  private boolean isLastAdmitted;

  Step(DebuggedThread thread, int size, int depth) {
    ErrorCode.ILLEGAL_ARGUMENT.unless((size == 0 || size == 1) && depth >= INTO && depth <= OUT);
    this.thread = thread;
    this.isByLine = size == 1;
    this.depth = depth;
  }

  void setFilter(Predicate<VmMethod> filter) {
    admits = filter;
  }

  /** Whether the step has to see each new frame, so that no compiled code may run. */
  boolean entersCalls() {
    return depth == INTO;
  }

  /** Starts from a thread's newest frame, if it has one. */
  void startFrom(@Nullable Frame frame) {
    method = frame == null ? null : frame.method();
    frameStart = frame == null ? 0 : frame.start();
    line = frame == null ? -1 : frame.location().line();
    hasLeft = frame != null && frame.isCompiled();
  }

  /** The frames that a deoptimisation writes lie above the compiled one, whatever their depth. */
  void noteDeoptimization(long top) {
    hasLeft |= top <= frameStart;
  }

  /** An exception has reached this frame, which is the newest. */
  void noteException(Frame frame) {
    if (!follows(frame.method(), frame.start())) return;
    boolean isFromCall = Instruction.isInvoke(frame.method().body().opcode(frame.pc()));
    isOff &= isFromCall;
    isCatching = isFromCall && (isOff || depth != INTO);
  }

  /** Whether the step could end in this frame, which is the newest. */
  boolean follows(VmMethod running, long fp) {
    if (fp >= hiddenFrom) return false;
    hiddenFrom = Long.MAX_VALUE;
    hasLeft |= fp < frameStart || (fp == frameStart && running != method);
    if (hasLeft) return true;
    if (fp == frameStart) return depth != OUT;
    if (depth != INTO) return false;
    if (running != lastAsked) {
      lastAsked = running;
      isLastAdmitted = admits.test(running) && (!isByLine || new Location(running, 0).line() >= 0);
    }
    isOff |= !isLastAdmitted;
    return isLastAdmitted;
  }

  /** Whether the step ends before the newest frame's instruction. It then starts afresh there. */
  boolean endsAt(Frame frame) {
    if (!follows(frame.method(), frame.start())) return false;
    boolean passesOver = isCatching || (isOff && !hasLeft && frame.start() > frameStart);
    isOff = false;
    isCatching = false;
    if (passesOver) return false;
    if (!hasLeft && frame.start() == frameStart) {
      if (isByLine && line >= 0 && frame.location().line() == line) return false;
    } else if (!hasLeft && isLinking()) {
      return false;
    }
    startFrom(frame);
    return true;
  }

  /** Whether the VM has called the newest frames to resolve a call or a field. */
  private boolean isLinking() {
    StackCursor cursor = new StackCursor(thread.guest);
    long callee = Long.MAX_VALUE;
    for (Position at = cursor.next(); at != null && callee > frameStart; at = cursor.next()) {
      if (cursor.hasPassedEntry() && at.pc() != Position.NATIVE) {
        int opcode = at.method().body().opcode(at.pc());
        if (opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.INVOKEDYNAMIC)
          hiddenFrom = cursor.frameStart() + 1;
      }
      callee = cursor.frameStart();
    }
    return hiddenFrom != Long.MAX_VALUE;
  }
}
