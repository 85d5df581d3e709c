package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.stack.StackCursor;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** What the JDK asks about the VM that runs it. */
@NativesOf({
  "jdk/internal/misc/VM",
  "jdk/internal/misc/PreviewFeatures",
  "jdk/internal/perf/Perf",
  "jdk/internal/vm/VMSupport",
  "sun/rmi/transport/GC"
})
final class VmNatives {
  /** Further from the offset than this many seconds, the JDK must ask again with a better one. */
  private static final long MAX_ADJUSTMENT = 1L << 32;

  private VmNatives() {}

  /** The JDK's C code registers natives here. */
  @Native
  static void initialize() {}

  @Native
  static @Ref int latestUserDefinedLoader0(GuestThread thread) {
    StackCursor cursor = new StackCursor(thread);
    for (Position frame = cursor.next(); frame != null; frame = cursor.next()) {
      VmClass holder = frame.method().holder();
      if (!holder.origin().isPrivileged())
        return thread.isolate().loaders().objectOf(holder.loaderId());
    }
    return 0;
  }

  @Native
  static long getNanoTimeAdjustment(GuestThread thread, long offsetSeconds) {
    Instant now = thread.now();
    long seconds = now.getEpochSecond() - offsetSeconds;
    return seconds >= MAX_ADJUSTMENT || seconds <= -MAX_ADJUSTMENT
        ? -1
        : TimeUnit.SECONDS.toNanos(seconds) + now.getNano();
  }

  @Native
  static String[] getRuntimeArguments(GuestThread thread) {
    return thread.isolate().options().vmArguments().toArray(new String[0]);
  }

  @Native
  static boolean isPreviewEnabled(GuestThread thread) {
    return thread.isolate().options().enablePreview();
  }

  @Native
  static String getVMTemporaryDirectory(GuestThread thread) {
    return thread.isolate().host().temporaryDirectory();
  }

  /** A counter that only the guest reads: no tool attaches to an isolate. */
  @Native
  static Handle createLong(
      GuestThread thread, @Ref int perf, Handle name, int variability, int units, long value) {
    long address = thread.isolate().heap().rawMemory().allocate(Long.BYTES);
    if (address == 0)
      throw thread.raise(
          Exceptions.OUT_OF_MEMORY, "no raw memory for the counter " + name.string());
    thread.memory.putLong(address, value);
    return Calls.construct(thread, "java/nio/DirectByteBuffer", "(JJ)V", address, Long.BYTES);
  }

  @Native
  static long highResCounter(GuestThread thread) {
    return thread.nanoTime();
  }

  @Native
  static long highResFrequency() {
    return TimeUnit.SECONDS.toNanos(1);
  }

  /** Milliseconds since the last full collection. RMI starts one when this grows too large. */
  @Native
  static long maxObjectInspectionAge(GuestThread thread) {
    Pause last = thread.isolate().heap().history().full().last();
    return TimeUnit.NANOSECONDS.toMillis(
        System.nanoTime() - (last == null ? thread.isolate().startNanos() : last.startNanos()));
  }
}
