package dev.belljar.vm.jdk.management;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.GuestThread;
import java.lang.management.ManagementFactory;

/** The machine's figures, as the host sees them, and the isolate's own descriptors. */
@NativesOf({
  "com/sun/management/internal/OperatingSystemImpl",
  "jdk/internal/platform/CgroupMetrics"
})
final class OperatingSystemNatives {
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
  static long getCommittedVirtualMemorySize0() {
    return machine().getCommittedVirtualMemorySize();
  }

  @Native
  static long getFreeMemorySize0() {
    return machine().getFreeMemorySize();
  }

  @Native
  static long getTotalMemorySize0() {
    return machine().getTotalMemorySize();
  }

  @Native
  static long getFreeSwapSpaceSize0() {
    return machine().getFreeSwapSpaceSize();
  }

  @Native(name = {"getTotalSwapSpaceSize0", "getTotalSwapSize0"})
  static long totalSwapSpace() {
    return machine().getTotalSwapSpaceSize();
  }

  @Native
  static long getProcessCpuTime0() {
    return machine().getProcessCpuTime();
  }

  @Native
  static double getProcessCpuLoad0() {
    return machine().getProcessCpuLoad();
  }

  @Native
  static double getCpuLoad0() {
    return machine().getCpuLoad();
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
