package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.jdk.lang.StackTraces;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;

/** Closes a shared arena safely. */
@NativesOf(ScopedMemoryAccessNatives.ACCESS)
final class ScopedMemoryAccessNatives {
  static final String ACCESS = "jdk/internal/misc/ScopedMemoryAccess";

  /** A scoped method calls no deeper than this before it touches memory. */
  private static final int ACCESS_DEPTH = 10;

  private static final long PAUSE_NANOS = 20_000;

  private ScopedMemoryAccessNatives() {}

  /**
   * The arena is marked closed already, so any access that starts from now on fails. This waits
   * until each thread has been seen outside an access; only then is the memory freed.
   */
  @Native
  static void closeScope0(GuestThread thread) {
    List<GuestThread> suspects = thread.isolate().threads().all();
    suspects.remove(thread);
    while (true) {
      try (var _ = thread.isolate().safepoints().stopOthers(thread)) {
        suspects.removeIf(
            each -> thread.isolate().threads().find(each.id()) != each || !isAccessing(each));
      }
      if (suspects.isEmpty()) return;
      thread.sleep(PAUSE_NANOS);
    }
  }

  private static boolean isAccessing(GuestThread thread) {
    for (Position frame : StackTraces.framesOf(thread, ACCESS_DEPTH, true)) {
      if (frame.method().hasJdkAnnotation("L" + ACCESS + "$Scoped;")) return true;
    }
    return false;
  }
}
