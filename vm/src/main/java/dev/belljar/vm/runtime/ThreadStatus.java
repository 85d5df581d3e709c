package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;

/** What {@code Thread.getState} reports, as the JVMTI bits that the JDK decodes. */
public enum ThreadStatus {
  RUNNABLE(0x5),
  SLEEPING(0xe1),
  WAITING(0x191),
  TIMED_WAITING(0x1a1),
  PARKED(0x291),
  TIMED_PARKED(0x2a1),
  BLOCKED(0x401),
  TERMINATED(0x2);

  private final int bits;

  ThreadStatus(int bits) {
    this.bits = bits;
  }

  public void applyTo(GuestThread thread) {
    thread.waits.enter(this);
    applyTo(thread, thread.threadObject);
  }

  /** For a {@code Thread} that another thread runs, or none. */
  public void applyTo(GuestThread thread, @Ref int object) {
    int holder =
        object == 0
            ? 0
            : thread.memory.getInt(Layout.address(object) + thread.known().threadHolder);
    if (holder != 0)
      thread.memory.putIntVolatile(Layout.address(holder) + thread.known().holderStatus, bits);
  }
}
