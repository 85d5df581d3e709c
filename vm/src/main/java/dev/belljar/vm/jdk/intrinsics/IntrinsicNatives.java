package dev.belljar.vm.jdk.intrinsics;

import java.util.List;

/** The natives of this package. */
public final class IntrinsicNatives {
  public static final List<Class<?>> CLASSES =
      List.of(
          MathIntrinsics.class,
          StrictMathIntrinsics.class,
          IntegerIntrinsics.class,
          LongIntrinsics.class);

  private IntrinsicNatives() {}
}
