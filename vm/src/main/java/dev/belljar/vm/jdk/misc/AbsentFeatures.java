package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;

/** Features that a VM may lack. The JDK asks, and takes another path when it hears no. */
@NativesOf({
  "jdk/internal/misc/CDS",
  "jdk/internal/vm/ContinuationSupport",
  "jdk/internal/vm/vector/VectorSupport"
})
final class AbsentFeatures {
  private AbsentFeatures() {}

  /** Without continuations, each virtual thread has a thread of its own. */
  @Native
  static boolean isSupported0() {
    return false;
  }

  /** No class data archive is in use or being dumped. */
  @Native
  static int getCDSConfigStatus() {
    return 0;
  }

  /** The class finds its archived fields null, and computes them. */
  @Native
  static void initializeFromArchive() {}

  /** Zero tells the JDK to pick a seed itself. */
  @Native
  static long getRandomSeedForDumping() {
    return 0;
  }

  @Native
  static boolean needsClassInitBarrier0() {
    return false;
  }

  /** No vector instructions: the Vector API runs its Java loops. */
  @Native
  static int getMaxLaneCount() {
    return -1;
  }

  @Native
  static String getCPUFeatures() {
    return "";
  }

  /** One JDK class declares this native with a result, which it ignores. */
  @Native
  static int registerNatives() {
    return 0;
  }
}
