package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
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
    return path.equals(image.file().toString())
        ? wrap(thread, thread.handle(Allocation.bytes(thread, image.index())))
        : null;
  }

  @Native
  static Handle readBuffer(GuestThread thread, Handle self, long offset, long size) {
    if (!self.getObject("channel").isNull()) {
      return self.getObject("memoryMap")
          .callObject("slice", "(II)L" + BYTE_BUFFER + ";", (int) offset, (int) size);
    }
    JdkImage image = thread.engine().image().files();
    try {
      // The guest's heap pays first, and the host holds only a chunk at a time.
      image.checkRange(offset, size);
      Handle array = thread.handle(Allocation.array(thread, Kind.BYTE, Math.toIntExact(size)));
      GuestBytes target = GuestBytes.of(thread, array, 0, (int) size);
      for (int done = 0; done < size; done += Transfers.CHUNK, thread.poll()) {
        int count = Math.min(target.length() - done, Transfers.CHUNK);
        target.set(done, image.bytesAt(offset + done, count), count);
      }
      return wrap(thread, array);
    } catch (IndexOutOfBoundsException e) {
      throw thread.raise("java/lang/IndexOutOfBoundsException", e.getMessage());
    }
  }

  private static Handle wrap(GuestThread thread, Handle array) {
    return thread.handle(
        (int) Calls.jdkStatic(thread, BYTE_BUFFER, "wrap", "([B)L" + BYTE_BUFFER + ";", array));
  }
}
