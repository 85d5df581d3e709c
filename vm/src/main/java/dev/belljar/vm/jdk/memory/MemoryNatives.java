package dev.belljar.vm.jdk.memory;

import java.util.List;

/** The classes of this package that hold natives. */
public final class MemoryNatives {
  private MemoryNatives() {}

  public static List<Class<?>> classes() {
    return List.of(
        ReferenceNatives.class,
        ReferentNatives.class,
        FinalizerNatives.class,
        RuntimeNatives.class);
  }
}
