package dev.belljar.vm.jdk.misc;

import java.util.List;

/** The natives of this package. */
public final class MiscNatives {
  public static final List<Class<?>> CLASSES =
      List.of(
          UnsafeAccess.class,
          UnsafeAtomics.class,
          UnsafeMemory.class,
          UnsafeNatives.class,
          ScopedMemoryAccessNatives.class,
          VmNatives.class,
          AbsentFeatures.class,
          Signals.class,
          ForeignCalls.class,
          SystemDefaults.class);

  private MiscNatives() {}
}
