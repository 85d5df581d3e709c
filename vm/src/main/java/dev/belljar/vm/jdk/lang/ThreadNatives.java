package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.runtime.ThreadStatus;
import dev.belljar.vm.runtime.Waiting;
import java.util.List;

/**
 * {@code java.lang.Thread}. A virtual thread is bound to a thread of its own, so it is its own
 * carrier.
 */
@NativesOf({"java/lang/Thread", "java/lang/VirtualThread"})
public final class ThreadNatives {
  private ThreadNatives() {}

  @Native(
      name = {"currentThread", "currentCarrierThread"},
      leaf = true,
      pure = true)
  public static @Ref int currentThread(ThreadContext thread) {
    return ((GuestThread) thread).threadObject;
  }

  @Native(leaf = true)
  public static @Ref int scopedValueCache(ThreadContext thread) {
    return ((GuestThread) thread).scopedValueCache;
  }

  @Native(leaf = true)
  public static void setScopedValueCache(ThreadContext thread, @Ref int cache) {
    ((GuestThread) thread).scopedValueCache = cache;
  }

  /**
   * HotSpot clears the field when a stack overflows and then searches the frames. We leave it set.
   */
  @Native
  static @Ref int findScopedValueBindings(GuestThread thread) {
    return thread.handle(thread.threadObject).getInt("scopedValueBindings");
  }

  /**
   * Hints that mean nothing here: no search of frames, no priorities, no Windows event, no native
   * name.
   */
  @Native(
      name = {
        "ensureMaterializedForStackWalk",
        "setPriority0",
        "clearInterruptEvent",
        "setNativeName"
      },
      leaf = true)
  public static void ignoreHint() {}

  /** The JDK's version is empty, and counts on being an intrinsic. */
  @Native(leaf = true)
  public static void onSpinWait() {
    Thread.onSpinWait();
  }

  @Native
  static void yield0(GuestThread thread) {
    thread.yieldTurn();
  }

  @Native
  static void sleepNanos0(GuestThread thread, long nanos) {
    if (nanos < 0)
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "nanosecond timeout value out of range");
    if (nanos == 0) yield0(thread);
    else Waiting.until(thread, () -> false, nanos, ThreadStatus.SLEEPING);
    Waiting.throwIfInterrupted(thread, "sleep interrupted");
  }

  @Native
  static void start0(GuestThread thread, Handle self) {
    if (ThreadLife.runnerOf(thread, self.ref()) != null)
      throw thread.raise("java/lang/IllegalThreadStateException", null);
    ThreadLife.start(thread, self);
  }

  @Native
  static boolean holdsLock(GuestThread thread, Handle object) {
    return Monitors.isHeld(thread, object.nonNull());
  }

  /** The JDK has set the flag. As in HotSpot, an interrupt also grants the permit to park. */
  @Native
  static void interrupt0(GuestThread thread, @Ref int self) {
    ThreadLife.unpark(thread, self);
    // A thread that has the permit already may be asleep, or waiting on a monitor.
    if (ThreadLife.runnerOf(thread, self) instanceof GuestThread runner) runner.wake();
  }

  @Native
  static Handle getThreads(GuestThread thread) {
    List<Handle> all = ThreadLife.platformThreads(thread);
    return Allocation.arrayOf(thread, thread.known().thread, all.size(), i -> all.get(i).ref());
  }

  /**
   * The JDK starts a thread for this as soon as anything initialises {@code VirtualThread}. No
   * thread here is unmounted while it is blocked, so the list stays empty and the call never
   * returns.
   */
  @Native
  static @Ref int takeVirtualThreadListToUnblock(GuestThread thread) {
    while (true) thread.sleep(0);
  }

  /** The address of the counter behind thread ids, which the JDK asks for once. */
  @Native
  static long getNextThreadIdOffset(GuestThread thread) {
    long address = thread.isolate().heap().rawMemory().allocate(Long.BYTES);
    if (address == 0)
      throw thread.raise(Exceptions.OUT_OF_MEMORY, "no raw memory for the thread id counter");
    thread.memory.putLong(
        address, Mirrors.getStatic(thread, "java/lang/Thread", "PRIMORDIAL_TID") + 1);
    return address;
  }
}
