package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells the JDK which native loops there are. They are those of its C library for our formats,
 * because the choice of loop decides the rounding. For any other pair of surfaces the JDK converts
 * to {@code IntArgb} and back.
 */
@NativesOf(LoopTable.MANAGER)
final class LoopTable {
  static final String MANAGER = "sun/java2d/loops/GraphicsPrimitiveMgr";
  private static final String COMPOSITE = "sun/java2d/loops/CompositeType";
  private static final String PRIMITIVE = "sun/java2d/loops/GraphicsPrimitive";
  private static final String CONSTRUCTOR =
      "(JL" + Surface.TYPE + ";L" + COMPOSITE + ";L" + Surface.TYPE + ";)V";

  /**
   * How a loop combines a source with its target. Each loop keeps one in its {@code pNativePrim}.
   */
  enum Mode {
    COPY("SrcNoEa"),
    /** Copies all but the transparent colours of a palette. */
    COPY_VISIBLE("SrcOverNoEa"),
    XOR("Xor"),
    SOURCE("Src"),
    OVER("SrcOver"),
    /** Any rule of Porter and Duff. */
    ANY_RULE("AnyAlpha");

    private static final List<Mode> ALL = List.of(values());

    private final String compositeType;

    Mode(String compositeType) {
      this.compositeType = compositeType;
    }

    static Mode of(Handle loop) {
      return ALL.get(Math.clamp(loop.getLong("pNativePrim") - 1, 0, ALL.size() - 1));
    }
  }

  private record Loop(String kind, String source, Mode mode, String target) {}

  private LoopTable() {}

  @Native
  static void registerNativeLoops(GuestThread thread) {
    List<Loop> loops = List.copyOf(loops());
    for (String types : List.of(Surface.TYPE, COMPOSITE))
      Initialization.ensure(thread, thread.jdkClass(types));
    Handle array =
        Allocation.arrayOf(
            thread, thread.jdkClass(PRIMITIVE), loops.size(), i -> create(thread, loops.get(i)));
    Calls.jdkStatic(thread, MANAGER, "register", "([L" + PRIMITIVE + ";)V", array);
  }

  private static @Ref int create(GuestThread thread, Loop loop) {
    return Calls.construct(
            thread,
            "sun/java2d/loops/" + loop.kind,
            CONSTRUCTOR,
            loop.mode.ordinal() + 1L,
            JdkStatics.object(thread, Surface.TYPE, loop.source),
            JdkStatics.object(thread, COMPOSITE, loop.mode.compositeType),
            JdkStatics.object(thread, Surface.TYPE, loop.target))
        .ref();
  }

  private static Set<Loop> loops() {
    Set<Loop> loops = new LinkedHashSet<>();
    for (PixelFormat format : PixelFormat.DIRECT) {
      String type = format.surfaceType;
      for (String kind : List.of("Blit", "ScaledBlit")) {
        for (String source :
            List.of(type, "IntArgb", "IntRgb", "ThreeByteBgr", "ByteGray", "ByteIndexed"))
          loops.add(new Loop(kind, source, Mode.COPY, type));
        loops.add(new Loop(kind, type, Mode.COPY, "IntArgb"));
        loops.add(new Loop(kind, "ByteIndexedBm", Mode.COPY_VISIBLE, type));
      }
      loops.add(new Loop("Blit", "IntArgb", Mode.XOR, type));
      for (String source : List.of("IntArgb", "IntArgbPre")) {
        loops.add(new Loop("MaskBlit", source, Mode.OVER, type));
        loops.add(new Loop("MaskBlit", source, Mode.ANY_RULE, type));
      }
      loops.add(new Loop("MaskBlit", "IntRgb", Mode.ANY_RULE, type));
      for (Mode mode : List.of(Mode.SOURCE, Mode.OVER, Mode.ANY_RULE))
        loops.add(new Loop("MaskFill", "AnyColor", mode, type));
      loops.add(new Loop("TransformHelper", type, Mode.COPY, "IntArgbPre"));
    }
    loops.add(new Loop("TransformHelper", "ByteIndexed", Mode.COPY, "IntArgbPre"));
    loops.add(new Loop("ScaledBlit", "IntBgr", Mode.COPY, "IntRgb"));
    for (Mode mode : List.of(Mode.OVER, Mode.ANY_RULE))
      loops.add(new Loop("MaskBlit", "FourByteAbgrPre", mode, "IntArgbPre"));
    for (String family : Surface.FAMILIES) {
      for (String kind : List.of("DrawLine", "FillParallelogram", "DrawParallelogram"))
        loops.add(new Loop(kind, "AnyColor", Mode.COPY, family));
      loops.add(new Loop("DrawLine", "AnyColor", Mode.XOR, family));
    }
    for (Mode mode : List.of(Mode.COPY, Mode.XOR))
      loops.add(new Loop("DrawLine", "AnyColor", mode, "AnyByteBinary"));
    return loops;
  }
}
