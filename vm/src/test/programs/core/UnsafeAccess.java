// stress: 2000

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;

/** sun.misc.Unsafe as libraries use it, and the buffers that the JDK builds on it. */
@SuppressWarnings("removal")
public class UnsafeAccess {
  static class Sample {
    static String shared = "static";
    byte b = 1;
    int i = 2;
    long j = 3;
    double d = 4;
    Object l = "field";
  }

  public static void main(String[] args) throws Exception {
    Field instance = Unsafe.class.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Unsafe unsafe = (Unsafe) instance.get(null);
    Sample sample = (Sample) unsafe.allocateInstance(Sample.class);
    long i = unsafe.objectFieldOffset(Sample.class.getDeclaredField("i")),
        j = unsafe.objectFieldOffset(Sample.class.getDeclaredField("j")),
        l = unsafe.objectFieldOffset(Sample.class.getDeclaredField("l"));
    unsafe.putByte(sample, unsafe.objectFieldOffset(Sample.class.getDeclaredField("b")), (byte) -1);
    unsafe.putDoubleVolatile(
        sample, unsafe.objectFieldOffset(Sample.class.getDeclaredField("d")), 2.5);
    show(
        "atomics",
        () ->
            Arrays.asList(
                unsafe.compareAndSwapInt(sample, i, 1, 5),
                unsafe.compareAndSwapInt(sample, i, 0, 6),
                unsafe.getAndAddLong(sample, j, 1L << 40),
                unsafe.getAndSetObject(sample, l, "old"),
                j % 8));
    System.gc();
    unsafe.putOrderedObject(sample, l, new StringBuilder("young"));
    for (int round = 0; round < 2000; round++) sample.d += new byte[10_000].length;
    show("fields", () -> List.of(sample.b, sample.i, sample.j, sample.d, sample.l));
    Field shared = Sample.class.getDeclaredField("shared");
    show(
        "static",
        () ->
            unsafe.getAndSetObject(
                    unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared), "changed")
                + " "
                + Sample.shared);
    show(
        "element",
        () ->
            unsafe.getObject(
                new String[] {"a", "b"},
                (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET + Unsafe.ARRAY_OBJECT_INDEX_SCALE));
    byte[] bytes = new byte[12];
    unsafe.putLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1L, 0x0102030405060708L);
    show("unaligned", () -> bytes);
    long address = unsafe.allocateMemory(16);
    unsafe.setMemory(address, 16, (byte) 9);
    unsafe.putShort(address + 2, (short) -2);
    address = unsafe.reallocateMemory(address, 1 << 16);
    unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 6);
    unsafe.freeMemory(address);
    show("raw memory", () -> bytes);
    show("abstract", () -> unsafe.allocateInstance(Number.class));
    show(
        "sneaky throw",
        () -> {
          unsafe.throwException(new IOException("checked"));
          return null;
        });
    show("from a guest class", Unsafe::getUnsafe);
    for (ByteBuffer buffer : List.of(ByteBuffer.allocate(64), ByteBuffer.allocateDirect(64))) {
      buffer
          .put((byte) 1)
          .putInt(0x02030405)
          .putDouble(6.5)
          .order(ByteOrder.LITTLE_ENDIAN)
          .putChar('x');
      buffer.order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
      buffer.get(8, bytes);
      show(
          "buffer",
          () ->
              new Object[] {
                bytes,
                buffer.getLong(3),
                buffer.clear().hashCode(),
                buffer.mismatch(ByteBuffer.allocate(1))
              });
      show("buffer bounds", () -> buffer.getInt(61));
    }
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
