import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** Memory segments on and off the heap, and closing an arena that another thread is reading. */
public class Segments {
  public static void main(String[] args) throws InterruptedException {
    MemorySegment heap = MemorySegment.ofArray(new int[] {1, 2, 3, 4});
    System.out.println(Long.toHexString(heap.get(JAVA_LONG_UNALIGNED, 2)));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment raw = arena.allocate(1024, 64).fill((byte) 7);
      MemorySegment.copy(heap, JAVA_INT, 0, raw, JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN), 4, 4);
      System.out.println(
          raw.address() % 64 + " " + Arrays.toString(raw.asSlice(0, 24).toArray(JAVA_INT)));
      System.out.println(raw.asByteBuffer().getInt(8) + " " + raw.mismatch(arena.allocate(1024)));
      System.out.println(arena.allocateFrom("grüße").getString(0));
    }

    Arena shared = Arena.ofShared();
    MemorySegment segment = shared.allocate(JAVA_INT);
    CountDownLatch reading = new CountDownLatch(1);
    Thread reader =
        Thread.ofPlatform()
            .start(
                () -> {
                  try {
                    while (segment.get(JAVA_INT, 0) == 0) reading.countDown();
                  } catch (IllegalStateException e) {
                    System.out.println(e.getMessage());
                  }
                });
    reading.await();
    shared.close();
    reader.join();
  }
}
