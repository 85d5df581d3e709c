package dev.belljar.vm.jdk.awt;

import java.util.List;

/** The classes of this package that hold natives. */
public final class AwtNatives {
  public static final List<Class<?>> CLASSES =
      List.of(
          BlitNatives.class,
          DesktopNatives.class,
          FillNatives.class,
          LoopTable.class,
          Pen.class,
          SpanIteratorNatives.class,
          Surface.class,
          TransformNatives.class);

  private AwtNatives() {}
}
