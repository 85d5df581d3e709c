package dev.belljar.internal.options;

import org.jspecify.annotations.Nullable;

/**
 * The options of {@code java} that change what a program does or what its run leaves behind, and
 * that Belljar does not obey. None passes in silence.
 */
final class UnsupportedOptions {
  static final String NO_JMX_AGENT =
      "no JMX agent starts by itself; use 'belljar jcmd', or start a JMXConnectorServer in the program";

  private UnsupportedOptions() {}

  /** What happens instead, for an option that a program can run without. Null for any other. */
  static @Nullable String noticeFor(String option) {
    return switch (withoutValue(option)) {
      case "-noverify", "-Xverify:none", "-XX:-BytecodeVerificationRemote" ->
          "Belljar verifies every class, because its safety rests on that";
      case "-Xnoclassgc", "-XX:-ClassUnloading" ->
          "Belljar unloads the classes that nothing refers to";
      case "-XX:+UseZGC", "-XX:+UseShenandoahGC" ->
          "Belljar has no such collector; -XX:+UseG1GC has its shortest pauses";
      case "-Xrs", "-XX:+ReduceSignalUsage" ->
          "SIGHUP, SIGINT and SIGTERM still run the shutdown hooks";
      case "-XX:-UseContainerSupport" ->
          "Belljar keeps to its container's limits; use -Xmx and -XX:ActiveProcessorCount";
      case "-XX:-CompactStrings" -> "Latin-1 strings still take one byte for each character";
      case "--illegal-access" -> "the JDK dropped it in version 17; use --add-opens";
      case "-XX:+AutoCreateSharedArchive",
          "-XX:ArchiveClassesAtExit",
          "-XX:AOTCacheOutput",
          "-XX:DumpLoadedClassList" ->
          "Belljar writes no such file, and starts from a snapshot of its own";
      case "-XX:OnError" -> "Belljar runs no command when it crashes; test for exit status 70";
      case "-XX:+PrintCommandLineFlags", "-XX:+PrintVMOptions", "-XX:+PrintFlagsInitial" ->
          "use -XX:+PrintFlagsFinal";
      default -> null;
    };
  }

  /** What to use in place of an option that is refused, or null if there is no such advice. */
  static @Nullable String adviceFor(String option) {
    if (option.startsWith("-agentlib:")
        || option.startsWith("-agentpath:")
        || option.startsWith("-Xrun"))
      return "guests load no native code; use -javaagent, or --report=FILE.html for a profile";
    if (option.startsWith("-XX:StartFlightRecording")
        || option.startsWith("-XX:FlightRecorderOptions"))
      return "there is no flight recorder; use --report=FILE.html";
    if (option.startsWith("-Xbootclasspath:") || option.startsWith("-Xbootclasspath/p:"))
      return "the JDK's classes cannot be replaced; use -Xbootclasspath/a to add others";
    if (option.startsWith("-splash:")) return "guests have no display; leave it out";
    return switch (withoutValue(option)) {
      case "-XX:+FlightRecorder" -> "there is no flight recorder; use --report=FILE.html";
      case "-XX:+CrashOnOutOfMemoryError", "-XX:OnOutOfMemoryError" ->
          "use -XX:+ExitOnOutOfMemoryError, and act on exit status 3";
      case "-XX:+HeapDumpBeforeFullGC", "-XX:+HeapDumpAfterFullGC", "-XX:HeapDumpGzipLevel" ->
          "use -XX:+HeapDumpOnOutOfMemoryError, or GC.heap_dump of 'belljar jcmd'";
      case "-XX:+PrintClassHistogram", "-XX:+PrintConcurrentLocks" -> "use 'belljar jcmd'";
      case "-XX:+PrintGCTimeStamps", "-XX:+PrintGCDateStamps", "-XX:+UseGCLogFileRotation" ->
          "use -Xlog:gc:FILE:time,uptime";
      case "-XX:+DisplayVMOutputToStderr" -> "use -Xlog:gc:stderr";
      case "-XX:+TraceClassLoading",
          "-XX:+TraceClassUnloading",
          "-verbose:module",
          "-verbose:jni" ->
          "use -verbose:class";
      case "-XX:+ShowHiddenFrames" -> "use a StackWalker with SHOW_HIDDEN_FRAMES";
      case "-XX:+AllowRedefinitionToAddDeleteMethods", "-XX:+AllowEnhancedClassRedefinition" ->
          "use --watch";
      case "-XX:+AlwaysTenure", "-XX:+NeverTenure" -> "use -XX:MaxTenuringThreshold";
      case "-XX:MaxRAM", "-XX:+AggressiveHeap", "-XX:ErgoHeapSizeLimit" -> "use -Xmx";
      case "-XX:MaxPermSize", "-XX:PermSize" -> "use -XX:MaxMetaspaceSize";
      case "-XX:SelfDestructTimer" -> "use --max-time";
      case "-XX:Flags", "-XX:VMOptionsFile" -> "use @FILE";
      case "-XX:+IgnoreEmptyClassPaths" -> "leave the empty entries out of the class path";
      case "-XX:+ManagementServer" -> NO_JMX_AGENT;
      case "-XX:hashCode",
          "-XX:ObjectAlignmentInBytes",
          "-XX:+RelaxAccessControlCheck",
          "-XX:+AllowParallelDefineClass" ->
          "Belljar has only HotSpot's default; leave it out";
      case "--dry-run" -> "use 'belljar inspect' to check a class path";
      case "--list-modules", "-d", "--describe-module", "--validate-modules", "-Xshare:dump" ->
          "it runs no program; use the JDK's own java";
      case "-Xinternalversion", "-fullversion", "--full-version" -> "use -version";
      case "-X", "--help-extra" -> "use --help";
      default -> null;
    };
  }

  /** Whether only {@code -XX:+name} is unsupported, so that {@code -XX:-name} describes Belljar. */
  static boolean isOffByDefault(String name) {
    return noticeFor("-XX:+" + name) != null || adviceFor("-XX:+" + name) != null;
  }

  private static String withoutValue(String option) {
    int equals = option.indexOf('=');
    return equals < 0 ? option : option.substring(0, equals);
  }
}
