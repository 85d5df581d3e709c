package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** Draws one image on another, at its own size or scaled to the nearest pixel. */
@NativesOf({"sun/java2d/loops/Blit", "sun/java2d/loops/MaskBlit", "sun/java2d/loops/ScaledBlit"})
final class BlitNatives {
  private BlitNatives() {}

  @Native(name = "Blit")
  static void blit(
      GuestThread thread,
      Handle loop,
      Handle from,
      Handle to,
      Handle composite,
      Handle clip,
      int sourceX,
      int sourceY,
      int x,
      int y,
      int width,
      int height) {
    Surface source = new Surface(thread, from);
    Surface target = new Surface(thread, to);
    LoopTable.Mode mode = LoopTable.Mode.of(loop);
    int dx = sourceX - x;
    int dy = sourceY - y;
    Box.RunAction action;
    if (mode == LoopTable.Mode.XOR) {
      int flipped = composite.getInt("xorPixel");
      int spared = composite.getInt("alphaMask");
      action =
          (row, left, right) -> {
            for (int i = left; i < right; i++) {
              int colour = source.colour(i + dx, row + dy);
              if (Argb.alpha(colour) > Argb.FULL / 2)
                target.setPixel(
                    i,
                    row,
                    target.pixel(i, row) ^ ((target.format.pixelFor(colour) ^ flipped) & ~spared));
            }
          };
    } else if (source.format == target.format) {
      action =
          (row, left, right) -> target.copy(source, left + dx, row + dy, left, row, right - left);
    } else {
      action =
          (row, left, right) -> {
            for (int i = left; i < right; i++)
              copyPixel(mode, source, i + dx, row + dy, target, i, row);
          };
    }
    overlap(source, sourceX, sourceY, target, Box.sized(x, y, width, height))
        .forEachRunIn(thread, clip, action);
  }

  @Native(name = "MaskBlit")
  static void maskBlit(
      GuestThread thread,
      Handle loop,
      Handle from,
      Handle to,
      Handle composite,
      Handle clip,
      int sourceX,
      int sourceY,
      int x,
      int y,
      int width,
      int height,
      Handle coverage,
      int offset,
      int stride) {
    Surface source = new Surface(thread, from);
    Surface target = new Surface(thread, to);
    Blender blender =
        Blender.ofImage(
            target, LoopTable.Mode.of(loop), composite, source.format.isPremultiplied());
    Mask mask = new Mask(thread, coverage, offset, stride, Box.sized(x, y, width, height));
    overlap(source, sourceX, sourceY, target, mask.tile())
        .forEachRunIn(
            thread,
            clip,
            (row, left, right) -> {
              for (int i = left; i < right; i++)
                blender.blend(
                    i,
                    row,
                    source.colour(i - x + sourceX, row - y + sourceY),
                    mask.coverage(i, row));
            });
  }

  /** The part of a box of the target for which both surfaces have pixels. */
  private static Box overlap(Surface source, int sourceX, int sourceY, Surface target, Box box) {
    return box.intersection(target.bounds)
        .intersection(source.bounds.moved((long) box.left() - sourceX, (long) box.top() - sourceY));
  }

  private static void copyPixel(
      LoopTable.Mode mode, Surface source, int sourceX, int sourceY, Surface target, int x, int y) {
    if (source.format == target.format) {
      target.setPixel(x, y, source.pixel(sourceX, sourceY));
      return;
    }
    int colour = source.straightColour(sourceX, sourceY);
    if (mode == LoopTable.Mode.COPY || Argb.alpha(colour) != 0)
      target.setPixel(x, y, target.format.pixelFor(colour));
  }

  @Native(name = "Scale")
  static void scale(
      GuestThread thread,
      Handle loop,
      Handle from,
      Handle to,
      Handle composite,
      Handle clip,
      int sourceLeft,
      int sourceTop,
      int sourceRight,
      int sourceBottom,
      double left,
      double top,
      double right,
      double bottom) {
    Surface source = new Surface(thread, from);
    Surface target = new Surface(thread, to);
    LoopTable.Mode mode = LoopTable.Mode.of(loop);
    Box readable =
        new Box(sourceLeft, sourceTop, sourceRight, sourceBottom).intersection(source.bounds);
    if (readable.isEmpty()) return;
    int shift =
        Math.max(
            0,
            Integer.numberOfLeadingZeros((sourceRight - sourceLeft) | (sourceBottom - sourceTop))
                - 1);
    Axis across = Axis.of(sourceLeft, sourceRight, left, right, shift);
    Axis down = Axis.of(sourceTop, sourceBottom, top, bottom, shift);
    int tile = tileSize(shift, Math.min(across.step, down.step));
    Box.of(across.first, down.first, (long) Math.ceil(right) + 1, (long) Math.ceil(bottom) + 1)
        .intersection(target.bounds)
        .forEachRunIn(
            thread,
            clip,
            (y, start, end) -> {
              long sourceY = down.sourceOf(y, tile);
              for (int x = start; x < end; x++) {
                long sourceX = across.sourceOf(x, tile);
                if (readable.contains(sourceX, sourceY))
                  copyPixel(mode, source, (int) sourceX, (int) sourceY, target, x, y);
              }
            });
  }

  /** Steps are rounded down, so positions are worked out afresh before the error could show. */
  private static int tileSize(int shift, int step) {
    if (step == 0) return 1;
    int exactBits = Math.min(shift, 31 - Integer.numberOfLeadingZeros(step));
    return 1 << (exactBits >= 16 ? exactBits - 8 : exactBits / 2);
  }

  /**
   * Maps one coordinate of the target to the source, in fixed point.
   *
   * @param first the first pixel whose centre lies in the target's rectangle
   * @param shift the number of bits after the point
   */
  private record Axis(
      int sourceStart, double start, long first, double scale, int step, int shift) {
    static Axis of(int sourceStart, int sourceEnd, double start, double end, int shift) {
      int length = sourceEnd - sourceStart;
      double scale = length / (end - start) * (1 << shift);
      return new Axis(
          sourceStart,
          start,
          (long) Math.ceil(start - 0.5),
          scale,
          end - start < 1 ? length << shift : (int) scale,
          shift);
    }

    long sourceOf(int position, int tile) {
      long inTile = (position - first) & (tile - 1);
      long atTile = (long) Math.ceil((position - inTile + 0.5 - start) * scale - 0.5);
      return sourceStart + ((atTile + inTile * step) >> shift);
    }
  }
}
