package dev.belljar.vm.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.FuelOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the few options of {@code java} that the suite's programs use. Any other fails the test.
 */
final class JavaFlags {
  private final IsolateOptions.Builder isolate = IsolateOptions.builder();
  private final HeapOptions.Builder heap = HeapOptions.builder();

  private JavaFlags() {}

  static IsolateOptions parse(Subject.Launch launch) {
    JavaFlags flags = new JavaFlags();
    for (String flag : launch.flags()) {
      flags.accept(flag);
      flags.isolate.addVmArgument(flag);
    }
    return flags
        .isolate
        .property("java.class.path", launch.classPath())
        .property("sun.java.command", launch.mainClass())
        .heap(flags.heap.build())
        .build();
  }

  private void accept(String flag) {
    Matcher parts = Pattern.compile("(-X(?:mx|mn|ss)|-da:|[^=]+)=?(.*)").matcher(flag);
    assertTrue(parts.matches());
    String value = parts.group(2);
    switch (parts.group(1)) {
      case "-Xmx" -> heap.maxHeap(size(value));
      case "-Xmn" -> heap.youngSize(size(value));
      case "-Xss" -> isolate.stackSize(size(value));
      case "-ea" -> isolate.addAssertion(new AssertionSwitch(AssertionSwitch.Scope.ALL, "", true));
      case "-da:" ->
          isolate.addAssertion(new AssertionSwitch(AssertionSwitch.Scope.CLASS, value, false));
      case "--add-opens" -> isolate.property("jdk.module.addopens.0", value);
      case "-XX:MaxMetaspaceSize" -> isolate.maxMetaspace(size(value));
      case "-XX:MaxTenuringThreshold" -> heap.maxTenuringThreshold(Integer.parseInt(value));
      case "-XX:SurvivorRatio" -> heap.survivorRatio(Integer.parseInt(value));
      case "-XX:SoftRefLRUPolicyMSPerMB" -> heap.softMillisPerMebibyte(Integer.parseInt(value));
      case "-XX:ActiveProcessorCount" -> isolate.processors(Integer.parseInt(value));
      case "-XX:MaxJavaStackTraceDepth" -> isolate.maxTraceDepth(Integer.parseInt(value));
      case "-XX:AutoBoxCacheMax" -> isolate.property("java.lang.Integer.IntegerCache.high", value);
      case "--finalization" -> isolate.finalization(value.equals("enabled"));
      case "-XX:InitiatingHeapOccupancyPercent" ->
          heap.initiatingOccupancy(Integer.parseInt(value));
      case "--max-fuel" -> isolate.fuel(new FuelOptions(Long.parseLong(value), true, 0));
      case "-XX:CollectEvery" -> heap.collectEvery(Integer.parseInt(value));
      case "-XX:+VerifyAfterGC" -> heap.verifyAfterCollection(true);
      case "-XX:MaxDirectMemorySize" -> {
        heap.maxDirectMemory(size(value));
        isolate.property("sun.nio.MaxDirectMemorySize", Long.toString(size(value)));
      }
      // These only take back HotSpot's settings, which Belljar does not have.
      case "-XX:-UseSerialGC", "-XX:-OmitStackTraceInFastThrow" -> {}
      default -> {
        Collector collector = Collector.ofFlag(flag.replace("-XX:+", ""));
        if (collector != null) {
          heap.collector(collector);
          return;
        }
        VmSwitch known =
            flag.matches("-XX:[+-].*") ? VmSwitch.named(flag.substring("-XX:+".length())) : null;
        if (known != null) {
          isolate.set(known, flag.startsWith("-XX:+"));
          return;
        }
        assertTrue(flag.startsWith("-D"), "JavaFlags does not know " + flag);
        isolate.property(parts.group(1).substring(2), value);
      }
    }
  }

  private static long size(String value) {
    int unit = value.length() - 1;
    return Long.parseLong(value.substring(0, unit)) << 10 * (1 + "kmg".indexOf(value.charAt(unit)));
  }
}
