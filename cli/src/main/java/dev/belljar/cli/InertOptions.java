package dev.belljar.cli;

/**
 * Options that steer HotSpot's own machinery without changing what a correct program does. They are
 * accepted and ignored, so that existing start scripts work. An option that a program could notice
 * does not belong here: refusing it is better than seeming to obey.
 */
final class InertOptions {
  private InertOptions() {}

  static boolean isOption(String option) {
    return switch (option) {
      case "-server",
          "-client",
          "-Xbatch",
          "-Xdiag",
          "-Xdebug",
          "-Xcheck:jni",
          "-Xshare:auto",
          "-Xshare:on",
          "-Xshare:off",
          "-noverify",
          "-Xverify:none",
          "-Xverify:remote",
          "-Xverify:all" ->
          true;
      default -> option.startsWith("--illegal-access=");
    };
  }

  /** For {@code -XX:+name} and {@code -XX:-name}. */
  static boolean isSwitch(String name, boolean on) {
    return switch (name) {
      case "UseSerialGC",
          "UseParallelGC",
          "UseG1GC",
          "UseZGC",
          "UseShenandoahGC",
          "UseAdaptiveSizePolicy",
          "UseGCOverheadLimit",
          "UseStringDeduplication",
          "UseTLAB",
          "ParallelRefProcEnabled",
          "ExplicitGCInvokesConcurrent",
          "AlwaysPreTouch",
          "UseLargePages",
          "UseTransparentHugePages",
          "UseNUMA",
          "UseContainerSupport",
          "UseCompressedOops",
          "UseCompressedClassPointers",
          "UseCompactObjectHeaders",
          "TieredCompilation",
          "BackgroundCompilation",
          "DoEscapeAnalysis",
          "DontCompileHugeMethods",
          "OmitStackTraceInFastThrow",
          "UsePerfData",
          "PerfDisableSharedMem",
          "AutoCreateSharedArchive",
          "DisableAttachMechanism",
          "EnableDynamicAgentLoading",
          "UnlockDiagnosticVMOptions",
          "UnlockExperimentalVMOptions" ->
          true;
      // These are accepted only in the position that describes Belljar.
      case "ShowCodeDetailsInExceptionMessages", "StackTraceInThrowable", "ClassUnloading" -> on;
      case "DisableExplicitGC", "ExitOnOutOfMemoryError" -> !on;
      default -> false;
    };
  }

  /** For {@code -XX:name=value}. */
  static boolean isValued(String name) {
    return switch (name) {
      case "TieredStopAtLevel",
          "CICompilerCount",
          "CompileThreshold",
          "CompileThresholdScaling",
          "MaxInlineLevel",
          "MaxInlineSize",
          "FreqInlineSize",
          "ReservedCodeCacheSize",
          "InitialCodeCacheSize",
          "ParallelGCThreads",
          "ConcGCThreads",
          "MaxGCPauseMillis",
          "GCTimeRatio",
          "G1HeapRegionSize",
          "InitiatingHeapOccupancyPercent",
          "MinHeapFreeRatio",
          "MaxHeapFreeRatio",
          "MinHeapSize",
          "InitialRAMPercentage",
          "MinRAMPercentage",
          "TargetSurvivorRatio",
          "InitialTenuringThreshold",
          "MetaspaceSize",
          "CompressedClassSpaceSize",
          "SharedArchiveFile",
          "AOTCache",
          "ErrorFile" ->
          true;
      default -> false;
    };
  }
}
