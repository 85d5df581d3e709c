package dev.belljar.vm.options;

import org.jspecify.annotations.Nullable;

/** The {@code -XX:+Name} flags of an isolate. Those that HotSpot has work here as they do there. */
public enum VmSwitch {
  /** The guest cannot attach to itself, and {@code belljar jcmd} does not list it. */
  DISABLE_ATTACH_MECHANISM("DisableAttachMechanism", false),
  /** {@code System.gc} does nothing. */
  DISABLE_EXPLICIT_GC("DisableExplicitGC", false),
  /** The guest can start an agent by attaching to itself. */
  ENABLE_DYNAMIC_AGENT_LOADING("EnableDynamicAgentLoading", true),
  /**
   * The isolate ends with status 3, and runs no shutdown hook, when its heap or Metaspace is full.
   */
  EXIT_ON_OUT_OF_MEMORY_ERROR("ExitOnOutOfMemoryError", false),
  /** Under CMS and G1, {@code System.gc} runs a concurrent cycle, and waits for it. */
  EXPLICIT_GC_INVOKES_CONCURRENT("ExplicitGCInvokesConcurrent", false),

  /** The flags and their values go to standard output before the program starts. */
  PRINT_FLAGS_FINAL("PrintFlagsFinal", false),
  /** A {@code NullPointerException} says what was null. */
  SHOW_CODE_DETAILS_IN_EXCEPTION_MESSAGES("ShowCodeDetailsInExceptionMessages", true),
  /** An isolate that runs long gets its own copies of hot shared code. HotSpot has no such flag. */
  SPECIALIZE_SHARED_CODE("SpecializeSharedCode", true),
  /** Throwables record their stack. */
  STACK_TRACE_IN_THROWABLE("StackTraceInThrowable", true);

  private final String flag;
  private final boolean onByDefault;

  VmSwitch(String flag, boolean onByDefault) {
    this.flag = flag;
    this.onByDefault = onByDefault;
  }

  /** The switch that HotSpot calls by this name, or null. */
  public static @Nullable VmSwitch named(String flag) {
    for (VmSwitch each : values()) if (each.flag.equals(flag)) return each;
    return null;
  }

  public String flag() {
    return flag;
  }

  public boolean isOnByDefault() {
    return onByDefault;
  }
}
