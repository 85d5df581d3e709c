package dev.belljar.cli;

import java.time.Duration;

/**
 * Keeps the host's heap near the size of what is live. The host's collector would rather grow old
 * space to its limit than collect it, and evicted classes and the stacks of ended virtual threads
 * would pile up there.
 */
final class HostHeap {
  private static final Duration PERIOD = Duration.ofSeconds(1);

  /** The pause between collections is at least so many times as long as the last one took. */
  private static final int REST = 10;

  private HostHeap() {}

  static void collectWheneverItGrows() {
    Thread.ofPlatform().name("belljar-host-heap").daemon().start(HostHeap::watch);
  }

  private static void watch() {
    long size = Runtime.getRuntime().totalMemory();
    try {
      while (true) {
        Thread.sleep(PERIOD);
        long start = System.nanoTime();
        if (Runtime.getRuntime().totalMemory() > size) System.gc();
        size = Runtime.getRuntime().totalMemory();
        Thread.sleep(Duration.ofNanos(REST * (System.nanoTime() - start)));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
