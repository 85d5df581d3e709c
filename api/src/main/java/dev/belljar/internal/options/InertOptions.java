package dev.belljar.internal.options;

import java.util.List;

/**
 * Options that steer HotSpot's own machinery without changing what a correct program does. They are
 * accepted so that existing start scripts work, and a value that HotSpot would refuse is refused
 * here too. An option that a program could notice either works, or is among the {@link
 * UnsupportedOptions}.
 */
final class InertOptions {
  private static final String SWITCHES =
      """
      UseAdaptiveSizePolicy UseCMSInitiatingOccupancyOnly CMSParallelRemarkEnabled
      CMSParallelInitialMarkEnabled CMSScavengeBeforeRemark CMSClassUnloadingEnabled
      UseGCOverheadLimit UseStringDeduplication UseTLAB ResizeTLAB ParallelRefProcEnabled
      UseDynamicNumberOfGCThreads G1UseAdaptiveIHOP ShrinkHeapInSteps
      ZUncommit ZGenerational AlwaysActAsServerClassMachine NeverActAsServerClassMachine
      AlwaysPreTouch UseLargePages UseTransparentHugePages UseNUMA UseCondCardMark
      UseCompressedOops UseCompressedClassPointers UseCompactObjectHeaders
      TieredCompilation BackgroundCompilation DoEscapeAnalysis DontCompileHugeMethods Inline
      EliminateAllocations EliminateLocks OptimizeStringConcat OptimizeFill UseSuperWord
      UseOnStackReplacement UseCountedLoopSafepoints UseCodeCacheFlushing SegmentedCodeCache
      UseDynamicNumberOfCompilerThreads OmitStackTraceInFastThrow PreserveFramePointer
      DebugNonSafepoints RestrictContended UseThreadPriorities MaxFDLimit CheckJNICalls
      UsePerfData PerfDisableSharedMem StartAttachListener CreateCoredumpOnCrash
      ErrorFileToStderr ErrorFileToStdout ExtensiveErrorReports SuppressFatalErrorMessage
      BytecodeVerificationLocal UnlockDiagnosticVMOptions UnlockExperimentalVMOptions
      """;

  /** HotSpot lets any count have a unit, as a size does. */
  private static final String COUNTS =
      """
      CICompilerCount CompileThreshold MaxInlineLevel MaxInlineSize FreqInlineSize InlineSmallCode
      LoopUnrollLimit MaxNodeLimit TypeProfileWidth ReservedCodeCacheSize InitialCodeCacheSize
      NonNMethodCodeHeapSize NonProfiledCodeHeapSize ProfiledCodeHeapSize CompilerThreadStackSize
      G1ConcRefinementThreads GCPauseIntervalMillis
      G1MixedGCCountTarget G1PeriodicGCInterval ZUncommitDelay
      MinHeapSize SoftMaxHeapSize TLABSize LargePageSizeInBytes MetaspaceSize
      CompressedClassSpaceSize StringTableSize TrimNativeHeapInterval
      """;

  private static final String WHOLE_PERCENTAGES =
      """
      MinHeapFreeRatio MaxHeapFreeRatio MinMetaspaceFreeRatio
      MaxMetaspaceFreeRatio TargetSurvivorRatio AdaptiveSizePolicyWeight GCTimeLimit GCHeapFreeLimit
      G1HeapWastePercent G1NewSizePercent G1MaxNewSizePercent G1MixedGCLiveThresholdPercent
      G1RSetUpdatingPauseTimePercent
      """;

  private InertOptions() {}

  static boolean isOption(String option) {
    return switch (option) {
      case "-server",
          "-client",
          "-Xbatch",
          "-Xdebug",
          "-Xcheck:jni",
          "-Xshare:auto",
          "-Xshare:on",
          "-Xshare:off",
          "-Xverify",
          "-Xverify:remote",
          "-Xverify:all" ->
          true;
      default -> false;
    };
  }

  /** Whether {@code -XX:+name} or {@code -XX:-name} only steers HotSpot. */
  static boolean isSwitch(String name, boolean on) {
    return switch (name) {
      // These are inert only in the position that describes Belljar.
      case "BytecodeVerificationRemote",
          "ClassUnloading",
          "CompactStrings",
          "UseContainerSupport" ->
          on;
      default -> lists(SWITCHES, name) || (!on && UnsupportedOptions.isOffByDefault(name));
    };
  }

  /**
   * Whether {@code -XX:name=value} only steers HotSpot.
   *
   * @throws OptionException if the flag is inert, but the value is not one of its own
   */
  static boolean isValued(String option, String name, String value) {
    switch (name) {
      case "TieredStopAtLevel" -> Quantities.integer(option, value, 0, 4);
      case "InitialTenuringThreshold" -> Quantities.integer(option, value, 0, 16);
      case "G1ReservePercent" -> Quantities.integer(option, value, 0, 50);
      case "InitialRAMPercentage", "MinRAMPercentage" -> Quantities.decimal(option, value, 100);
      case "CompileThresholdScaling" -> Quantities.decimal(option, value, Integer.MAX_VALUE);
      case "NativeMemoryTracking" ->
          Quantities.choice(option, value, List.of("off", "summary", "detail"));
      case "AOTMode" -> Quantities.choice(option, value, List.of("auto", "on", "off"));
      case "SharedArchiveFile",
          "AOTCache",
          "ErrorFile",
          "CompileCommand",
          "CompileCommandFile" -> {}
      default -> {
        if (lists(COUNTS, name)) Quantities.count(option, value);
        else if (lists(WHOLE_PERCENTAGES, name)) Quantities.integer(option, value, 0, 100);
        else if (lists(SWITCHES, name))
          throw OptionException.invalid(option, "expected -XX:+" + name + " or -XX:-" + name);
        else return false;
      }
    }
    return true;
  }

  private static boolean lists(String names, String name) {
    return !name.contains(" ") && (" " + names.replace('\n', ' ')).contains(" " + name + " ");
  }
}
