import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Every access mode on fields, arrays and byte views of every type. */
public class VarHandles {
  boolean z;
  byte b;
  byte neighbour = 0x55;
  char c;
  short s;
  int i;
  long j;
  float f;
  double d;
  String text;
  final int fixed = 1;
  static long counter;

  /** Tries each mode in turn. The weak ones may fail for no reason, so they are left out. */
  static void exercise(VarHandle handle, Object first, Object second, Object... coordinates)
      throws Throwable {
    List<Object> results = new ArrayList<>();
    for (VarHandle.AccessMode mode : VarHandle.AccessMode.values()) {
      if (mode.name().startsWith("WEAK")) continue;
      if (!handle.isAccessModeSupported(mode)) {
        results.add("-");
        continue;
      }
      List<Object> arguments = new ArrayList<>(List.of(coordinates));
      int values = handle.accessModeType(mode).parameterCount() - coordinates.length;
      arguments.addAll(
          (results.size() % 3 == 0 ? List.of(first, second) : List.of(second, first))
              .subList(0, values));
      Object result = handle.toMethodHandle(mode).invokeWithArguments(arguments);
      results.add(result instanceof Character letter ? (Object) (int) letter : result);
    }
    System.out.println(handle.varType() + " " + results);
  }

  static VarHandle field(String name) throws Exception {
    return MethodHandles.lookup().unreflectVarHandle(VarHandles.class.getDeclaredField(name));
  }

  public static void main(String[] args) throws Throwable {
    VarHandles target = new VarHandles();
    exercise(field("z"), true, false, target);
    exercise(field("b"), (byte) -100, (byte) 77, target);
    exercise(field("c"), '\uffff', 'a', target);
    exercise(field("s"), (short) -30000, (short) 5, target);
    exercise(field("i"), Integer.MIN_VALUE, 9, target);
    exercise(field("j"), 1L << 62, -3L, target);
    exercise(field("f"), -0f, 1.5f, target);
    exercise(field("d"), Double.NaN, 2.5, target);
    exercise(field("text"), "one", "two", target);
    exercise(field("fixed"), 2, 3, target);
    exercise(field("counter"), 5L, 6L);
    byte[] bytes = new byte[16];
    exercise(MethodHandles.arrayElementVarHandle(byte[].class), (byte) -2, (byte) 3, bytes, 5);
    exercise(
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN),
        0x0102030405060708L,
        -2L,
        bytes,
        7);
    exercise(
        MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN),
        0x01020304,
        -2,
        ByteBuffer.allocateDirect(16),
        4);
    show("neighbours", () -> new Object[] {target.neighbour, bytes});
    VarHandle number = field("i"), elements = MethodHandles.arrayElementVarHandle(Object[].class);
    number.set(target, 1);
    while (!number.weakCompareAndSet(target, 1, 2)) Thread.onSpinWait();
    VarHandle.fullFence();
    show(
        "at a call site",
        () ->
            List.of(
                (int) number.getAndAdd(target, 5),
                (long) number.getVolatile(target),
                number.get(target)));
    show("wrong type", () -> (String) number.get(target));
    show("exact", () -> (long) number.withInvokeExactBehavior().get(target));
    show("wrong receiver", () -> number.get((Object) "text"));
    show("read only", () -> field("fixed").getAndSet(target, 2));
    show("bounds", () -> elements.getVolatile(new String[1], 1));
    show("store check", () -> elements.compareAndSet(new String[1], 0, null, 1));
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
