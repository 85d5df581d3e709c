package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.JdkImage;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The guest's view of the JDK's image. HotSpot maps the whole file. Here the guest gets a copy of
 * the index alone, and each resource comes from the engine when it is asked for.
 */
@NativesOf({"jdk/internal/jimage/NativeImageBuffer", "jdk/internal/jimage/BasicImageReader"})
final class ImageNatives {
  private static final String BYTE_BUFFER = "java/nio/ByteBuffer";

  private ImageNatives() {}

  /** Null for any other image, which the guest then maps for itself. */
  @Native
  static @Nullable Handle getNativeMap(GuestThread thread, String path) {
    JdkImage image = thread.engine().image().files();
    return path.equals(image.file().toString()) ? wrap(thread, image.index()) : null;
  }

  @Native
  static Handle readBuffer(GuestThread thread, Handle self, long offset, long size) {
    if (!self.getObject("channel").isNull()) {
      return self.getObject("memoryMap")
          .callObject("slice", "(II)L" + BYTE_BUFFER + ";", (int) offset, (int) size);
    }
    try {
      return wrap(
          thread,
          thread.engine().image().files().bytesAt(offset, Math.clamp(size, -1, Integer.MAX_VALUE)));
    } catch (IndexOutOfBoundsException e) {
      throw thread.raise("java/lang/IndexOutOfBoundsException", e.getMessage());
    }
  }

  private static Handle wrap(GuestThread thread, byte[] bytes) {
    Handle array = thread.handle(Allocation.bytes(thread, bytes));
    return thread.handle(
        (int) Calls.jdkStatic(thread, BYTE_BUFFER, "wrap", "([B)L" + BYTE_BUFFER + ";", array));
  }
}
