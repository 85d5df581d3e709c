package dev.belljar.vm.stack;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import org.jspecify.annotations.Nullable;

/**
 * What one thread of a debugged isolate tells its debugger. Only that thread calls it. A method
 * that reports an event may suspend the thread and run guest code, so the stack must be walkable.
 */
public interface ThreadDebugger {
  /** What a thread does with a monitor. */
  enum MonitorUse {
    ENTERING,
    ENTERED,
    WAITING,
    WAITED
  }

  /** The values of a compiled frame, as the debugger has shown and perhaps changed them. */
  interface InspectedFrame {
    /**
     * Writes one value to an interpreted frame, if the debugger has it.
     *
     * @param activation counts from the root of the compiled method
     */
    void copy(int activation, int slot, long pointer);
  }

  /** Whether the interpreter must show this frame's instructions to {@link #before}. */
  boolean traces(VmMethod method, long fp);

  /** Whether the thread steps through this frame, which must therefore stay interpreted. */
  boolean stepsThrough(VmMethod method, long fp);

  /** Reports that the newest frame is about to run an instruction, with operands up to sp. */
  void before(VmMethod method, long fp, int pc, long sp);

  /** Whether the debugger has ended the newest frame, which must return {@link #takeResult}. */
  boolean isReturning();

  long takeResult();

  /** Whether the call that has just returned was popped, and is to be made again. */
  boolean hasPoppedCallee();

  /** Puts the arguments of the popped call at {@code pc} back, and returns the new {@code sp}. */
  long restoreArguments(VmMethod method, long fp, int pc);

  /** Reports that the pending exception has reached the newest frame. */
  void unwinding(long fp);

  /** The interpreter is about to throw, perhaps an object that has been thrown before. */
  void throwing();

  /** Whether the debugger would hear of it if the newest frame threw this. */
  boolean wantsThrow(@Ref int throwable);

  /** Whether the debugger has had its chance to hear of this exception. */
  boolean hasSeen(@Ref int throwable);

  /** The compiled frame that ends at {@code top}, with this marker, deoptimises. */
  @Nullable InspectedFrame deoptimizing(long top, long marker);

  /** The thread has been blocked or at a safepoint. It may be suspended before it goes on. */
  void resuming();

  /**
   * Reports the use of a monitor.
   *
   * @param detail for {@code WAITING} the timeout in milliseconds, and for {@code WAITED} 1 if it
   *     has passed
   */
  void using(MonitorUse use, @Ref int object, long detail);

  /** Reports that the thread has got its {@code Thread}. */
  void started();

  /** Reports that the life of its {@code Thread} is about to end. */
  void ending();
}
