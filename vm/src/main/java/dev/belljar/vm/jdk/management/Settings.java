package dev.belljar.vm.jdk.management;

import dev.belljar.vm.runtime.GuestThread;

/** The switches that a guest sets through its beans. They start as HotSpot's do. */
final class Settings {
  volatile boolean contentionMonitoring;
  volatile boolean cpuTime = true;
  volatile boolean allocatedMemory = true;

  private Settings() {}

  static Settings of(GuestThread thread) {
    return thread.isolate().attachment(Settings.class, Settings::new);
  }
}
