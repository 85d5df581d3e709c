package dev.belljar.internal.options;

import com.sun.management.OperatingSystemMXBean;
import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code -X} and {@code -XX} options: memory sizes, the execution mode and test switches. */
final class TuningOptions {
  // HotSpot's bounds, so that a command line that works here works there.
  private static final long SMALLEST_HEAP = 2L << 20;
  private static final long SMALLEST_STACK = 136L << 10;
  private static final long LARGEST_STACK = 1L << 30;

  private static final int MOST_THREADS = 1024;

  private final IsolateOptions.Builder isolate;
  private final HeapOptions.Builder heap;
  private final OptionPaths paths;
  private final List<String> unknownFlags = new ArrayList<>();
  private final Set<Collector> collectors = EnumSet.noneOf(Collector.class);
  private @Nullable ExecutionMode mode;
  private boolean namesMaxHeap;
  private double maxRamPercentage;
  private boolean printCompilation;
  private boolean dumpsHeap;
  private String heapDumpPath = "";
  private boolean ignoreUnknownFlags;

  private final List<String> notices;

  /**
   * @param notices takes a line for each option that is accepted but not obeyed
   */
  TuningOptions(
      IsolateOptions.Builder isolate,
      HeapOptions.Builder heap,
      OptionPaths paths,
      List<String> notices) {
    this.heap = heap;
    this.paths = paths;
    this.notices = notices;
    this.isolate = isolate;
  }

  /** Takes the option, or returns false if it is not one of these. */
  boolean accept(String option) {
    switch (option) {
      case "-Xint" -> mode = ExecutionMode.INTERPRET;
      case "-Xcomp" -> mode = ExecutionMode.COMPILE_ALL;
      case "-Xmixed" -> mode = ExecutionMode.MIXED;
      case "-Xdiag" -> isolate.property("sun.java.launcher.diag", "true");
      default -> {
        if (option.equals("-XshowSettings") || option.startsWith("-XshowSettings:")) {
          isolate.showSettings(option); // The JDK checks what follows the colon.
          return true;
        }
        return (option.length() >= 4 && acceptByPrefix(option))
            || InertOptions.isOption(option)
            || acceptWithNotice(option);
      }
    }
    return true;
  }

  private boolean acceptWithNotice(String option) {
    String notice = UnsupportedOptions.noticeFor(option);
    if (notice != null) {
      notices.add(option + " has no effect: " + notice);
    }
    return notice != null;
  }

  /** Checks the options against each other, and passes the heap's on to the isolate. */
  void finish() {
    for (String flag : unknownFlags) {
      if (!ignoreUnknownFlags) {
        throw OptionException.unknown(flag);
      }
      String advice = UnsupportedOptions.adviceFor(flag);
      if (advice != null) {
        notices.add(flag + " has no effect: " + advice);
      }
    }
    if (!namesMaxHeap && maxRamPercentage > 0) {
      long memory =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      heap.maxHeap(
          Math.clamp(
              (long) (memory * maxRamPercentage / 100), SMALLEST_HEAP, HeapOptions.LARGEST_HEAP));
    }
    chooseCollector();
    HeapOptions sizes = heap.build();
    if (sizes.maxHeap() != 0 && sizes.initialHeap() > sizes.maxHeap()) {
      throw new OptionException("the initial heap (-Xms) is larger than the maximum heap (-Xmx)");
    }
    isolate.heap(sizes);
    if (dumpsHeap) isolate.heapDump(paths.output(heapDumpPath));
  }

  private void chooseCollector() {
    // ParNew is the young half of CMS, and scripts often name both.
    if (collectors.contains(Collector.CONCURRENT_MARK_SWEEP)) collectors.remove(Collector.PAR_NEW);
    if (collectors.size() > 1) {
      throw new OptionException(
          "more than one collector is chosen: "
              + collectors.stream()
                  .map(each -> "-XX:+" + each.flag())
                  .collect(Collectors.joining(" ")));
    }
    for (Collector chosen : collectors) heap.collector(chosen);
  }

  @Nullable ExecutionMode mode() {
    return mode;
  }

  boolean printsCompilation() {
    return printCompilation;
  }

  private boolean acceptByPrefix(String option) {
    String value = option.substring(4);
    switch (option.substring(0, 4)) {
      case "-Xmx" -> setMaxHeap(option, value);
      case "-Xms" -> heap.initialHeap(heapSize(option, value, 0));
      case "-Xmn" -> heap.youngSize(heapSize(option, value, 0));
      case "-Xss" -> setStackSize(option, Quantities.size(option, value));
      case "-XX:" -> acceptFlag(option, value);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void acceptFlag(String option, String flag) {
    int equals = flag.indexOf('=');
    if (equals > 0) {
      acceptValue(option, flag.substring(0, equals), flag.substring(equals + 1));
    } else if (flag.startsWith("+") || flag.startsWith("-")) {
      acceptSwitch(option, flag.substring(1), flag.startsWith("+"));
    } else if (UnsupportedOptions.adviceFor(option) != null) {
      unknownFlags.add(option);
    } else {
      throw OptionException.invalid(option, "expected -XX:+Name, -XX:-Name or -XX:Name=value");
    }
  }

  private void acceptSwitch(String option, String name, boolean on) {
    switch (name) {
      case "CollectAtEveryAllocation" -> heap.collectEvery(on ? 1 : 0);
      case "CompileEarly" -> mode = on ? ExecutionMode.COMPILE_EARLY : ExecutionMode.MIXED;
      case "VerifyAfterGC" -> heap.verifyAfterCollection(on);
      case "PrintCompilation" -> printCompilation = on;
      case "HeapDumpOnOutOfMemoryError" -> dumpsHeap = on;
      case "IgnoreUnrecognizedVMOptions" -> ignoreUnknownFlags = on;
      default -> {
        VmSwitch known = VmSwitch.named(name);
        Collector collector =
            name.equals("UseParallelOldGC") ? Collector.PARALLEL : Collector.ofFlag(name);
        if (collector != null) {
          if (on) collectors.add(collector);
          else collectors.remove(collector);
        } else if (known != null) {
          isolate.set(known, on);
        } else if (!InertOptions.isSwitch(name, on) && !acceptWithNotice(option)) {
          unknownFlags.add(option);
        }
      }
    }
  }

  private void acceptValue(String option, String name, String value) {
    switch (name) {
      case "MaxHeapSize" -> setMaxHeap(option, value);
      case "InitialHeapSize" -> heap.initialHeap(heapSize(option, value, 0));
      case "NewSize", "MaxNewSize" -> heap.youngSize(heapSize(option, value, 0));
      case "MaxRAMPercentage" -> maxRamPercentage = Quantities.percentage(option, value);
      case "NewRatio" -> heap.newRatio(positive(option, value));
      case "SurvivorRatio" -> heap.survivorRatio(positive(option, value));
      case "SoftRefLRUPolicyMSPerMB" ->
          heap.softMillisPerMebibyte(Quantities.integer(option, value, 0, Integer.MAX_VALUE));
      case "MaxTenuringThreshold" -> {
        // HotSpot takes one more than the oldest age to mean "as late as possible".
        int age = Quantities.integer(option, value, 0, HeapOptions.OLDEST_AGE + 1);
        heap.maxTenuringThreshold(Math.min(age, HeapOptions.OLDEST_AGE));
      }
      case "PretenureSizeThreshold" -> heap.pretenureSizeThreshold(Quantities.size(option, value));
      case "MaxDirectMemorySize" -> {
        long bytes = Quantities.size(option, value);
        heap.maxDirectMemory(bytes);
        isolate.property("sun.nio.MaxDirectMemorySize", Long.toString(bytes));
      }
      case "MaxMetaspaceSize" -> isolate.maxMetaspace(Quantities.size(option, value));
      case "ThreadStackSize" ->
          setStackSize(option, Math.min(Quantities.size(option, value), LARGEST_STACK) << 10);
      case "HeapDumpPath" -> heapDumpPath = value;
      case "ActiveProcessorCount" ->
          isolate.processors(Math.max(0, Quantities.integer(option, value, -1, Integer.MAX_VALUE)));
      case "MaxJavaStackTraceDepth" -> {
        int frames = Quantities.integer(option, value, 0, Integer.MAX_VALUE / 2);
        isolate.maxTraceDepth(frames == 0 ? Integer.MAX_VALUE : frames);
      }
      case "AutoBoxCacheMax" ->
          isolate.property(
              "java.lang.Integer.IntegerCache.high",
              Integer.toString(Quantities.integer(option, value, 0, Integer.MAX_VALUE)));
      case "ParallelGCThreads" ->
          heap.parallelThreads(Quantities.integer(option, value, 0, MOST_THREADS));
      case "ConcGCThreads" ->
          heap.concurrentThreads(Quantities.integer(option, value, 0, MOST_THREADS));
      // Zero asks for no growth at all, which the least ratio comes closest to.
      case "GCTimeRatio" ->
          heap.timeRatio(Math.max(1, Quantities.integer(option, value, 0, Integer.MAX_VALUE)));
      case "MaxGCPauseMillis" -> heap.maxPauseMillis(positive(option, value));
      case "InitiatingHeapOccupancyPercent", "CMSInitiatingOccupancyFraction" ->
          heap.initiatingOccupancy(Quantities.integer(option, value, 0, 100));
      case "G1HeapRegionSize" -> heap.regionSize(Quantities.size(option, value));
      case "CollectEvery" -> heap.collectEvery(positive(option, value));
      default -> {
        if (!InertOptions.isValued(option, name, value) && !acceptWithNotice(option)) {
          unknownFlags.add(option);
        }
      }
    }
  }

  private void setMaxHeap(String option, String value) {
    heap.maxHeap(heapSize(option, value, SMALLEST_HEAP));
    namesMaxHeap = true;
  }

  private void setStackSize(String option, long bytes) {
    if (bytes != 0 && (bytes < SMALLEST_STACK || bytes > LARGEST_STACK)) {
      throw OptionException.invalid(option, "a stack must be between 136k and 1g");
    }
    isolate.stackSize(bytes == 0 ? IsolateOptions.DEFAULT_STACK_SIZE : bytes);
  }

  private static long heapSize(String option, String value, long least) {
    long bytes = Quantities.size(option, value);
    if (bytes < least || bytes > HeapOptions.LARGEST_HEAP) {
      throw OptionException.invalid(
          option,
          "the size must be between "
              + (least >> 20)
              + "m and "
              + (HeapOptions.LARGEST_HEAP >> 30)
              + "g");
    }
    return bytes;
  }

  private static int positive(String option, String value) {
    return Quantities.integer(option, value, 1, Integer.MAX_VALUE);
  }
}
