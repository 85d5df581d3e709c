package dev.belljar.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * What this process holds after a full collection. Sizes are bytes. It needs Linux.
 *
 * @param resident with each page counted once, however many isolates have it mapped
 */
record Footprint(int threads, long descriptors, long heap, long metaspace, long resident) {
  static final String HEADER = " threads  descriptors  heap MiB  metaspace MiB  resident MiB";
  static final double MEBIBYTE = 1 << 20;

  static Footprint measure() throws IOException {
    System.gc();
    long metaspace = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals("Metaspace")) metaspace = pool.getUsage().getUsed();
    }
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
        Stream<String> memory = Files.lines(Path.of("/proc/self/smaps_rollup"))) {
      String proportional =
          memory.filter(line -> line.startsWith("Pss:")).findFirst().orElseThrow();
      return new Footprint(
          ManagementFactory.getThreadMXBean().getThreadCount(),
          descriptors.count(),
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
          metaspace,
          Long.parseLong(proportional.replaceAll("\\D", "")) << 10);
    }
  }

  String row() {
    return "%8d %12d %9.1f %14.1f %13.1f"
        .formatted(
            threads, descriptors, heap / MEBIBYTE, metaspace / MEBIBYTE, resident / MEBIBYTE);
  }
}
