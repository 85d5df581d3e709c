package dev.belljar.vm.jdk.management;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.runtime.Isolate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One of HotSpot's flags that means the same here, with the value that is in effect.
 *
 * @param type the C type that HotSpot prints
 * @param value a {@code Boolean}, a {@code Number} or a {@code String}
 * @param isGiven whether the command line set it
 */
public record VmFlag(String type, String name, Object value, boolean isGiven) {
  /** The flags that have a shorter spelling too. */
  private static final Map<String, String> SHORT_FORMS =
      Map.of(
          "MaxHeapSize",
          "-Xmx",
          "InitialHeapSize",
          "-Xms",
          "MaxNewSize",
          "-Xmn",
          "ThreadStackSize",
          "-Xss");

  /** Sorted by name. */
  static List<VmFlag> allOf(Isolate isolate) {
    IsolateOptions options = isolate.options();
    HeapOptions heap = options.heap();
    HeapUsage initial = isolate.heap().initialUsage();
    List<VmFlag> flags = new ArrayList<>();
    for (VmSwitch each : VmSwitch.values())
      flags.add(of(options, "bool", each.flag(), options.isOn(each)));
    for (Collector each : Collector.values())
      flags.add(of(options, "bool", each.flag(), each == heap.collector()));
    // A header takes eight bytes.
    for (String name :
        List.of(
            "CompactStrings",
            "UseCompactObjectHeaders",
            "UseCompressedClassPointers",
            "UseCompressedOops")) flags.add(new VmFlag("bool", name, true, false));
    Collections.addAll(
        flags,
        new VmFlag("int", "ObjectAlignmentInBytes", 1 << Layout.WORD_SHIFT, false),
        of(
            options,
            "int",
            "ActiveProcessorCount",
            options.processors() > 0 ? options.processors() : -1),
        of(options, "bool", "HeapDumpOnOutOfMemoryError", options.heapDump() != null),
        of(options, "ccstr", "HeapDumpPath", Objects.toString(options.heapDump(), "")),
        of(
            options,
            "size_t",
            "InitialHeapSize",
            heap.initialHeap() > 0 ? heap.initialHeap() : initial.committed()),
        of(options, "uint64_t", "MaxDirectMemorySize", heap.maxDirectMemory()),
        of(options, "size_t", "MaxHeapSize", isolate.heap().max()),
        of(
            options,
            "int",
            "MaxJavaStackTraceDepth",
            options.maxTraceDepth() == Integer.MAX_VALUE ? 0 : options.maxTraceDepth()),
        of(options, "size_t", "MaxMetaspaceSize", options.maxMetaspace()),
        of(options, "size_t", "MaxNewSize", Geometry.youngSize(heap, isolate.heap().max())),
        of(options, "uint", "ParallelGCThreads", isolate.heap().workers(Pause.Kind.YOUNG)),
        of(
            options,
            "uint",
            "ConcGCThreads",
            heap.collector().isConcurrent() ? isolate.heap().workers(Pause.Kind.REMARK) : 0),
        of(options, "uint", "GCTimeRatio", heap.timeRatioOrDefault()),
        of(options, "uintx", "MaxGCPauseMillis", heap.maxPauseMillisOrDefault()),
        of(options, "size_t", "G1HeapRegionSize", isolate.heap().regionSize()),
        of(options, "int", "CMSInitiatingOccupancyFraction", heap.initiatingOccupancy()),
        of(
            options,
            "uint",
            "InitiatingHeapOccupancyPercent",
            heap.initiatingOccupancy() == HeapOptions.ADAPTIVE
                ? HeapOptions.FIRST_OCCUPANCY
                : heap.initiatingOccupancy()),
        of(options, "uint", "MaxTenuringThreshold", heap.maxTenuringThreshold()),
        of(options, "size_t", "PretenureSizeThreshold", heap.pretenureSizeThreshold()),
        of(options, "intx", "SoftRefLRUPolicyMSPerMB", heap.softMillisPerMebibyte()),
        of(options, "intx", "ThreadStackSize", options.stackSize() >> 10));
    flags.sort(Comparator.comparing(VmFlag::name));
    return flags;
  }

  private static VmFlag of(IsolateOptions options, String type, String name, Object value) {
    boolean isGiven = false;
    for (String argument : options.vmArguments())
      isGiven |=
          argument.equals("-XX:+" + name)
              || argument.equals("-XX:-" + name)
              || argument.startsWith("-XX:" + name + "=")
              || (SHORT_FORMS.containsKey(name) && argument.startsWith(SHORT_FORMS.get(name)));
    return new VmFlag(type, name, value, isGiven);
  }

  /** What {@code -XX:+PrintFlagsFinal} prints, in HotSpot's columns. */
  public static String table(Isolate isolate) {
    StringBuilder text = new StringBuilder("[Global flags]\n");
    for (VmFlag flag : allOf(isolate))
      text.append(
          "%9s %-40s = %-41s {product} {%s}\n"
              .formatted(
                  flag.type, flag.name, flag.value, flag.isGiven ? "command line" : "default"));
    return text.toString();
  }

  /** The option that would give it this value. */
  String asOption() {
    return value instanceof Boolean on
        ? "-XX:" + (on ? "+" : "-") + name
        : "-XX:" + name + "=" + value;
  }
}
