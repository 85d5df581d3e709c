package dev.belljar.vm.jdk.intrinsics;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;

/** The JDK takes a root bit by bit, but the processor's is rounded correctly too. */
@NativesOf("java/lang/StrictMath")
public final class StrictMathIntrinsics {
  private StrictMathIntrinsics() {}

  @Native(leaf = true, pure = true)
  public static double sqrt(double x) {
    return Math.sqrt(x);
  }
}
