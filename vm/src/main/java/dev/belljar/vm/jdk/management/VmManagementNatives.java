package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Console;
import dev.belljar.vm.jdk.lang.ThreadCensus;
import dev.belljar.vm.options.LogTopic;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The runtime and class loading beans, and the list of what the other beans support. */
@NativesOf({VmManagementNatives.MANAGEMENT, "sun/management/ClassLoadingImpl"})
final class VmManagementNatives {
  static final String MANAGEMENT = "sun/management/VMManagementImpl";

  /** The version of the interface between the JDK's beans and the VM. */
  private static final String INTERFACE_VERSION = "4.0";

  private static final List<String> SUPPORTED =
      List.of(
          "threadContentionMonitoringSupport",
          "currentThreadCpuTimeSupport",
          "otherThreadCpuTimeSupport",
          "objectMonitorUsageSupport",
          "synchronizerUsageSupport",
          "threadAllocatedMemorySupport",
          "gcNotificationSupport");

  private VmManagementNatives() {}

  @Native
  static String getVersion0() {
    return INTERFACE_VERSION;
  }

  @Native
  static void initOptionalSupportFields(GuestThread thread) {
    for (String field : SUPPORTED) Mirrors.putStatic(thread, MANAGEMENT, field, 1);
    if (DiagnosticCommands.areOffered(thread))
      Mirrors.putStatic(thread, MANAGEMENT, "remoteDiagnosticCommandsSupport", 1);
  }

  @Native
  static boolean isThreadContentionMonitoringEnabled(GuestThread thread) {
    return Settings.of(thread).contentionMonitoring;
  }

  @Native
  static boolean isThreadCpuTimeEnabled(GuestThread thread) {
    return Settings.of(thread).cpuTime;
  }

  @Native
  static boolean isThreadAllocatedMemoryEnabled(GuestThread thread) {
    return Settings.of(thread).allocatedMemory;
  }

  @Native
  static boolean getVerboseClass(GuestThread thread) {
    return thread.isolate().log().isOnStandardOutput(LogTopic.CLASS_LOAD);
  }

  @Native
  static void setVerboseClass(GuestThread thread, boolean verbose) {
    for (LogTopic topic : List.of(LogTopic.CLASS_LOAD, LogTopic.CLASS_UNLOAD))
      Console.setLogged(thread.isolate(), topic, verbose);
  }

  @Native
  static boolean getVerboseGC(GuestThread thread) {
    return thread.isolate().log().isOnStandardOutput(LogTopic.GC);
  }

  /**
   * The engine loads JDK classes for all its isolates. Those count that this one has a mirror of.
   */
  @Native
  static long getTotalClassCount(GuestThread thread) {
    Loaders loaders = thread.isolate().loaders();
    long count = loaders.definedCount() + loaders.unloadedCount();
    ClassTable shared = thread.engine().image().table();
    for (int id = shared.idLimit(); id > 0; id--) {
      VmClass type = shared.find(id);
      if (type != null && type.hasFile() && Mirrors.existing(thread, type) != 0) count++;
    }
    return count;
  }

  @Native
  static long getUnloadedClassCount(GuestThread thread) {
    return thread.isolate().loaders().unloadedCount();
  }

  @Native
  static int getProcessId(GuestThread thread) {
    return (int) Calls.jdkStatic(thread, "java/lang/ProcessHandleImpl", "getCurrentPid0", "()J");
  }

  @Native
  static String[] getVmArguments0(GuestThread thread) {
    return thread.isolate().options().vmArguments().toArray(new String[0]);
  }

  @Native
  static long getStartupTime(GuestThread thread) {
    return thread.isolate().startMillis();
  }

  @Native
  static long getUptime0(GuestThread thread) {
    return uptimeAt(thread, System.nanoTime());
  }

  static long uptimeAt(GuestThread thread, long nanoTime) {
    return TimeUnit.NANOSECONDS.toMillis(nanoTime - thread.isolate().startNanos());
  }

  @Native
  static int getAvailableProcessors(GuestThread thread) {
    return thread.isolate().options().availableProcessors();
  }

  @Native
  static long getTotalThreadCount(GuestThread thread) {
    return ThreadCensus.of(thread.isolate()).started();
  }

  @Native
  static int getLiveThreadCount(GuestThread thread) {
    return ThreadCensus.of(thread.isolate()).live();
  }

  @Native
  static int getPeakThreadCount(GuestThread thread) {
    return ThreadCensus.of(thread.isolate()).peak();
  }

  @Native
  static int getDaemonThreadCount(GuestThread thread) {
    return ThreadCensus.of(thread.isolate()).daemons();
  }
}
