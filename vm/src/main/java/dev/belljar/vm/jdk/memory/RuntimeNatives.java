package dev.belljar.vm.jdk.memory;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.runtime.GuestThread;

@NativesOf("java/lang/Runtime")
final class RuntimeNatives {
  private RuntimeNatives() {}

  @Native
  static void gc(GuestThread thread) {
    if (!thread.isolate().options().isOn(VmSwitch.DISABLE_EXPLICIT_GC))
      thread.isolate().collector().collectOnRequest(thread);
  }

  @Native
  static long freeMemory(GuestThread thread) {
    HeapUsage usage = thread.isolate().heap().usage();
    return usage.committed() - usage.used();
  }

  @Native
  static long totalMemory(GuestThread thread) {
    return thread.isolate().heap().committed();
  }

  @Native
  static long maxMemory(GuestThread thread) {
    return thread.isolate().heap().max();
  }
}
