package dev.belljar.vm.jdk.invoke;

import java.util.List;

/** Lists this package's natives. */
public final class InvokeNatives {
  public static final List<Class<?>> CLASSES = List.of(MethodHandleNatives.class);

  private InvokeNatives() {}
}
