// flags: -Xmx24m -XX:MaxDirectMemorySize=4m
// Heap, array size and direct memory each fail in their own words, and the program goes on.
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

public class Exhaustion {
  static Object[] hoard;

  static void attempt(String label, Runnable action) {
    try {
      action.run();
      System.out.println(label + ": fine");
    } catch (OutOfMemoryError e) {
      hoard = null;
      System.out.println(label + ": " + e.getMessage().replaceAll("\\d+", "N"));
    }
  }

  static void hoard(int size) {
    while (true) hoard = new Object[] {hoard, new byte[size]};
  }

  public static void main(String[] args) throws Exception {
    try {
      hoard = new Object[100_000_000];
    } catch (OutOfMemoryError e) {
      System.out.println(
          "thrown in " + e.getStackTrace()[0].getMethodName() + ", cause " + e.getCause());
    }
    SoftReference<byte[]> cache = new SoftReference<>(new byte[1 << 20]);
    attempt("small objects", () -> hoard(100));
    System.out.println("soft reference: " + cache.get());
    attempt("large objects", () -> hoard(1 << 20));
    attempt("two dimensions", () -> hoard = new long[10_000][10_000]);
    attempt("array size", () -> hoard = new Object[Integer.MAX_VALUE]);
    attempt("reflective array", () -> Array.newInstance(long.class, Integer.MAX_VALUE - 8));
    attempt("half the heap", () -> hoard = new Object[3 << 20]);
    hoard = null;

    List<ByteBuffer> buffers = new ArrayList<>();
    attempt(
        "direct buffers, kept",
        () -> {
          while (true) buffers.add(ByteBuffer.allocateDirect(1 << 19));
        });
    buffers.clear();
    attempt(
        "direct buffers, dropped",
        () -> {
          for (int i = 0; i < 100; i++) ByteBuffer.allocateDirect(1 << 20).put(0, (byte) 1);
        });

    Thread other = new Thread(() -> attempt("another thread", () -> hoard(1000)));
    other.start();
    other.join();

    Runtime runtime = Runtime.getRuntime();
    System.out.println(0 < runtime.freeMemory() && runtime.freeMemory() <= runtime.totalMemory());
    System.out.println(
        runtime.totalMemory() <= runtime.maxMemory() && runtime.maxMemory() <= 24 << 20);
  }
}
