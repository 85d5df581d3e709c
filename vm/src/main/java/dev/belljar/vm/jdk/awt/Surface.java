package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pixels of a guest's image, for the length of one native call. */
@NativesOf({Surface.DATA, "sun/java2d/SurfaceData"})
final class Surface {
  static final String DATA = "sun/awt/image/BufImgSurfaceData";
  static final String TYPE = "sun/java2d/loops/SurfaceType";

  /** The JDK's families of surface types whose pixels are whole bytes. */
  static final List<String> FAMILIES =
      List.of("AnyInt", "AnyShort", "AnyByte", "Any3Byte", "Any4Byte");

  private static final List<PixelFormat> FORMATS = List.of(PixelFormat.values());

  /** A longer run is filled by copying its start. */
  private static final int SHORT_RUN = 16;

  final PixelFormat format;
  final Box bounds;
  private final Memory memory;
  private final Handle pixels;
  private final Handle palette;
  private final long firstByte;
  private final int pixelStride;
  private final long rowStride;

  /** Only for a surface that {@link #isKnown}. */
  Surface(GuestThread thread, Handle data) {
    int number = data.getInt("format");
    if (number < 1 || number > FORMATS.size())
      throw new CorruptGuestError("a drawing loop was given a surface of no known format");
    format = FORMATS.get(number - 1);
    bounds = new Box(0, 0, data.getInt("width"), data.getInt("height"));
    memory = thread.memory;
    pixels = data.getObject("pixels");
    palette =
        format == PixelFormat.INDEXED
            ? data.getObject("colorModel").getObject("rgb")
            : thread.handle(0);
    firstByte = Layout.ARRAY_ELEMENTS + Integer.toUnsignedLong(data.getInt("firstByte"));
    pixelStride = data.getInt("pixelStride");
    rowStride = Integer.toUnsignedLong(data.getInt("rowStride"));
  }

  /**
   * Whether a guest's {@code SurfaceData} has a {@link PixelFormat}. Others are left to its
   * rasters.
   */
  static boolean isKnown(GuestThread thread, Handle data) {
    return data.isInstanceOf(thread.jdkClass(DATA)) && data.getInt("format") != 0;
  }

  int pixel(int x, int y) {
    long address = addressOf(x, y);
    return switch (pixelStride) {
      case 1 -> memory.getByte(address) & 0xff;
      case 2 -> memory.getChar(address);
      case 3 -> memory.getChar(address) | (memory.getByte(address + 2) & 0xff) << 16;
      default -> memory.getInt(address);
    };
  }

  void setPixel(int x, int y, int pixel) {
    long address = addressOf(x, y);
    switch (pixelStride) {
      case 1 -> memory.putByte(address, (byte) pixel);
      case 2 -> memory.putShort(address, (short) pixel);
      case 3 -> {
        memory.putShort(address, (short) pixel);
        memory.putByte(address + 2, (byte) (pixel >> 16));
      }
      default -> memory.putInt(address, pixel);
    }
  }

  void fill(int y, int from, int to, int pixel) {
    int done = Math.min(to - from, SHORT_RUN);
    for (int i = 0; i < done; i++) setPixel(from + i, y, pixel);
    for (; done < to - from; done *= 2)
      copy(this, from, y, from + done, y, Math.min(done, to - from - done));
  }

  /** Copies pixels from a surface of the same format, which may be this one. */
  void copy(Surface source, int sourceX, int sourceY, int x, int y, int count) {
    memory.copy(source.addressOf(sourceX, sourceY), addressOf(x, y), (long) count * pixelStride);
  }

  /** Premultiplied if the format is. */
  int colour(int x, int y) {
    int pixel = pixel(x, y);
    return format == PixelFormat.INDEXED ? (int) palette.element(pixel) : format.decode(pixel);
  }

  int straightColour(int x, int y) {
    return format.isPremultiplied() ? Argb.unpremultiplied(colour(x, y)) : colour(x, y);
  }

  int premultipliedColour(int x, int y) {
    return format.isPremultiplied() ? colour(x, y) : Argb.premultiplied(colour(x, y));
  }

  private long addressOf(int x, int y) {
    return Layout.address(pixels.ref()) + firstByte + y * rowStride + (long) x * pixelStride;
  }

  /** The offset and the strides count bytes. */
  @Native
  static void initRaster(
      GuestThread thread,
      Handle data,
      Handle pixels,
      int offset,
      int bitOffset,
      int width,
      int height,
      int pixelStride,
      int rowStride) {
    PixelFormat format = formatOf(thread, data.getObject("surfaceType"));
    data.put("format", format == null ? 0 : format.ordinal() + 1);
    data.put("pixels", pixels);
    data.put("firstByte", offset);
    data.put("width", width);
    data.put("height", height);
    data.put("pixelStride", pixelStride);
    data.put("rowStride", rowStride);
  }

  private static @Nullable PixelFormat formatOf(GuestThread thread, Handle surfaceType) {
    for (Handle type = surfaceType; !type.isNull(); type = type.getObject("next")) {
      for (PixelFormat format : FORMATS)
        if (format != PixelFormat.OTHER
            && Mirrors.getStatic(thread, TYPE, format.surfaceType) == type.ref()) return format;
      for (String family : FAMILIES)
        if (Mirrors.getStatic(thread, TYPE, family) == type.ref()) return PixelFormat.OTHER;
      thread.poll();
    }
    return null;
  }

  @Native
  static boolean isOpaqueGray(Handle palette) {
    return !palette.isNull() && palette.getBoolean("allgrayopaque");
  }
}
