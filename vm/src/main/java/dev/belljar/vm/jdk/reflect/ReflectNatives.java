package dev.belljar.vm.jdk.reflect;

import java.util.List;

/** The natives of this package. */
public final class ReflectNatives {
  public static final List<Class<?>> CLASSES =
      List.of(
          ReflectedMembers.class,
          ReflectionNatives.class,
          ConstantPoolNatives.class,
          ArrayNatives.class,
          NativeAccessors.class);

  private ReflectNatives() {}
}
