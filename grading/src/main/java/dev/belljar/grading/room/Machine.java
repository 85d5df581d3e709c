package dev.belljar.grading.room;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.VMOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;

/** The memory that this process can count on, within its container if it has one. */
final class Machine {
  private static final double FULL_HEAP = 0.85;
  private static final String CONTAINER = "sys/fs/cgroup/memory.";

  private final Path root;
  private final long total = totalMemory();

  /** Zero unless the container has a control group of version 2, with a limit. */
  private final long containerLimit;

  /**
   * @param root holds {@code proc} and {@code sys}
   */
  Machine(Path root) {
    this.root = root;
    String limit =
        Files.exists(root.resolve(CONTAINER + "max")) ? read(CONTAINER + "max").strip() : "max";
    containerLimit = limit.equals("max") ? 0 : Long.parseLong(limit);
  }

  /**
   * The least of what is left to this process, to its container and on the machine. Cached files
   * count as free, since the kernel drops them before it kills.
   */
  long room() {
    long room =
        Math.min(
            total - sum("proc/self/status", "RssAnon:", "RssShmem:"),
            sum("proc/meminfo", "MemAvailable:", "SwapFree:"));
    return containerLimit == 0
        ? room
        : Math.min(room, containerLimit - sum(CONTAINER + "stat", "anon ", "shmem "));
  }

  /** Whether the last collection of the host's old generation left that nearly full. */
  boolean heapWasFull() {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      // Of the heap's pools only the old generation has a threshold, and a fixed maximum.
      if (pool.getType() != MemoryType.HEAP || !pool.isUsageThresholdSupported()) continue;
      MemoryUsage left = pool.getCollectionUsage();
      if (left != null && left.getUsed() > FULL_HEAP * pool.getUsage().getMax()) return true;
    }
    return false;
  }

  /** The bean knows of containers, but not that {@code -XX:MaxRAM} has named less. */
  private static long totalMemory() {
    long total =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    VMOption named =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("MaxRAM");
    return named.getOrigin() == VMOption.Origin.VM_CREATION
        ? Math.min(total, Long.parseLong(named.getValue()))
        : total;
  }

  /** Each field starts a line, and is followed by bytes or by kibibytes with their unit. */
  private long sum(String file, String... fields) {
    String text = "\n" + read(file);
    long sum = 0;
    for (String field : fields) {
      int start = text.indexOf("\n" + field);
      if (start < 0) continue;
      String value = text.substring(start + 1 + field.length(), text.indexOf('\n', start + 1));
      sum += Long.parseLong(value.replace("kB", "").strip()) << (value.endsWith("kB") ? 10 : 0);
    }
    return sum;
  }

  private String read(String file) {
    try {
      return Files.readString(root.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
