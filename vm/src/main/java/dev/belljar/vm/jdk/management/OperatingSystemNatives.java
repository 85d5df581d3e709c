package dev.belljar.vm.jdk.management;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.runtime.GuestThread;
import java.lang.management.ManagementFactory;

/**
 * The machine's figures, as the host sees them. They tell of the host and of other guests, so a
 * guest under grants gets those of its isolate instead, as a process in a container does.
 */
@NativesOf({
  "com/sun/management/internal/OperatingSystemImpl",
  "jdk/internal/platform/CgroupMetrics"
})
final class OperatingSystemNatives {
  private static final int UNAVAILABLE = -1;

  private OperatingSystemNatives() {}

  /**
   * The host's figures already allow for its container, so the guest need not read {@code /sys}.
   */
  @Native(name = {"isUseContainerSupport", "isContainerized0"})
  static boolean readsContainerLimits() {
    return false;
  }

  /** The JDK's C code reads the page size here. */
  @Native
  static void initialize0() {}

  @Native
  static long getCommittedVirtualMemorySize0(GuestThread thread) {
    if (seesMachine(thread)) return machine().getCommittedVirtualMemorySize();
    return thread.isolate().heap().committed() + thread.isolate().heap().rawMemory().used();
  }

  @Native
  static long getFreeMemorySize0(GuestThread thread) {
    Heap heap = thread.isolate().heap();
    return seesMachine(thread) ? machine().getFreeMemorySize() : heap.max() - heap.used();
  }

  @Native
  static long getTotalMemorySize0(GuestThread thread) {
    return seesMachine(thread) ? machine().getTotalMemorySize() : thread.isolate().heap().max();
  }

  @Native
  static long getFreeSwapSpaceSize0(GuestThread thread) {
    return seesMachine(thread) ? machine().getFreeSwapSpaceSize() : 0;
  }

  @Native(name = {"getTotalSwapSpaceSize0", "getTotalSwapSize0"})
  static long totalSwapSpace(GuestThread thread) {
    return seesMachine(thread) ? machine().getTotalSwapSpaceSize() : 0;
  }

  /** The process's time is the guest's own only if it has the process to itself. */
  @Native
  static long getProcessCpuTime0(GuestThread thread) {
    if (thread.engine().options().singleIsolate()) return machine().getProcessCpuTime();
    return thread.isolate().options().maxCpu() == null
        ? UNAVAILABLE
        : thread.isolate().meter().cpuTime();
  }

  @Native
  static double getProcessCpuLoad0(GuestThread thread) {
    return seesMachine(thread) ? machine().getProcessCpuLoad() : UNAVAILABLE;
  }

  @Native
  static double getCpuLoad0(GuestThread thread) {
    return seesMachine(thread) ? machine().getCpuLoad() : UNAVAILABLE;
  }

  private static boolean seesMachine(GuestThread thread) {
    return thread.isolate().host().access().grants().all();
  }

  @Native
  static long getOpenFileDescriptorCount0(GuestThread thread) {
    return thread.isolate().host().descriptors().open().size();
  }

  @Native
  static long getMaxFileDescriptorCount0(GuestThread thread) {
    long limit = thread.isolate().host().access().maxOpenFiles();
    return machine() instanceof UnixOperatingSystemMXBean unix
        ? Math.min(limit, unix.getMaxFileDescriptorCount())
        : limit;
  }

  private static OperatingSystemMXBean machine() {
    return (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
  }
}
