package dev.belljar.vm.jdk.lang;

import java.util.List;

/** The natives of this package. */
public final class LangNatives {
  public static final List<Class<?>> CLASSES =
      List.of(
          ObjectNatives.class,
          FloatingPointBits.class,
          ClassNatives.class,
          NestingNatives.class,
          AssertionNatives.class,
          SystemNatives.class,
          ExitLogging.class,
          ArrayCopy.class,
          SystemPropsNatives.class,
          ThreadNatives.class,
          StackTraces.class,
          StackWalkerNatives.class);

  private LangNatives() {}
}
