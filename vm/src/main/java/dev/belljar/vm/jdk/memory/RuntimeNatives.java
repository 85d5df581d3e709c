package dev.belljar.vm.jdk.memory;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.runtime.GuestThread;

@NativesOf("java/lang/Runtime")
final class RuntimeNatives {
  private static final long MEBIBYTE = 1 << 20;

  private RuntimeNatives() {}

  @Native
  static void gc(GuestThread thread) {
    Prices.spendOnCollection(thread);
    if (!thread.isolate().options().isOn(VmSwitch.DISABLE_EXPLICIT_GC))
      thread.isolate().collector().collectOnRequest(thread);
  }

  @Native
  static long freeMemory(GuestThread thread) {
    // What the compiler leaves in the heap depends on how warm it is, but only by a little.
    if (thread.isolate().isDeterministic())
      return (maxMemory(thread) - thread.isolate().collector().usedWhenAsked()) & -MEBIBYTE;
    HeapUsage usage = thread.isolate().heap().usage();
    return usage.committed() - usage.used();
  }

  @Native
  static long totalMemory(GuestThread thread) {
    return thread.isolate().isDeterministic()
        ? maxMemory(thread)
        : thread.isolate().heap().committed();
  }

  @Native
  static long maxMemory(GuestThread thread) {
    return thread.isolate().heap().max();
  }
}
