package dev.belljar.cli.batch;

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
import java.util.List;
import java.util.regex.Pattern;

/** The memory that this process can count on, within its container if it has one. */
final class Machine {
  private static final double FULL_HEAP = 0.85;
  private static final Pattern KIBIBYTES = Pattern.compile("(?m)^(\\w+):\\s+(\\d+) kB$");

  private final long total = totalMemory();

  /** What is free now of the container's limit, or of the machine if others have left less. */
  long room() {
    return Math.min(
        total - sum("/proc/self/status", "RssAnon", "RssShmem"),
        sum("/proc/meminfo", "MemAvailable", "SwapFree"));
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

  private static long sum(String file, String... fields) {
    try {
      return KIBIBYTES
          .matcher(Files.readString(Path.of(file)))
          .results()
          .filter(line -> List.of(fields).contains(line.group(1)))
          .mapToLong(line -> Long.parseLong(line.group(2)) << 10)
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
