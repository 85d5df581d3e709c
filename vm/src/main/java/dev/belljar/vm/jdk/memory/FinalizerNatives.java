package dev.belljar.vm.jdk.memory;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.GuestThread;

@NativesOf("java/lang/ref/Finalizer")
final class FinalizerNatives {
  private FinalizerNatives() {}

  @Native
  static boolean isFinalizationEnabled(GuestThread thread) {
    return thread.isolate().options().finalization();
  }

  /** Feeds the flight recorder's statistics on HotSpot. There is no recorder here. */
  @Native
  static void reportComplete() {}
}
