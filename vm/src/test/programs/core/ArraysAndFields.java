// stress: 500

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** Loads and stores of every type, array creation, covariance, cloning and copying. */
public class ArraysAndFields {
  static class Base {
    byte b = -1;
    long j = -2;
    Object l = "base";
    boolean z = true;
  }

  static class Mixed extends Base implements Cloneable {
    static byte staticByte;
    static char staticChar;
    static short staticShort;
    static long staticLong;
    static float staticFloat;
    static double staticDouble;
    char c = 0xffff;
    short s = -3;
    volatile int i = -4;
    float f = -5;
    volatile double d = -6;
    Object l = "mixed";

    Mixed copy() throws CloneNotSupportedException {
      return (Mixed) clone();
    }

    @Override
    public String toString() {
      return List.of(b, j, super.l, z, (int) c, s, i, f, d, l).toString();
    }
  }

  static class Uncloneable {
    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }

  static Object copy(Object from, int fromIndex, Object to, int toIndex, int length) {
    System.arraycopy(from, fromIndex, to, toIndex, length);
    return to;
  }

  public static void main(String[] args) {
    Mixed mixed = new Mixed();
    show(
        "fields",
        () ->
            List.of(
                mixed.b++,
                mixed.j += 1L << 40,
                (int) ++mixed.c,
                mixed.s *= 20000,
                mixed.d /= 4,
                mixed.f--,
                mixed.z ^= true,
                mixed.copy()));
    show(
        "statics",
        () ->
            List.of(
                --Mixed.staticByte,
                (int) --Mixed.staticChar,
                --Mixed.staticShort,
                Mixed.staticLong--,
                Mixed.staticFloat += 0.1f,
                Mixed.staticDouble -= 0.1));
    show("uncloneable", () -> new Uncloneable().copy());
    byte[] bytes = {-128, 127};
    char[] chars = {'a', 0xffff};
    short[] shorts = {-1, 2};
    int[] ints = {1, 2, 3, 4, 5};
    long[] longs = {1L << 62, -1};
    float[] floats = {1.5f, 0};
    double[] doubles = {2.5, 0};
    boolean[] flags = {true, false};
    show(
        "elements",
        () ->
            List.of(
                bytes[1]++,
                bytes[1],
                (int) chars[1],
                shorts[0] >>>= 1,
                longs[0]++,
                floats[1] -= 2,
                doubles[0] *= doubles[0],
                flags[1] |= flags[0]));
    show(
        "clones",
        () ->
            new Object[] {
              bytes.clone(),
              shorts.clone(),
              longs.clone(),
              floats.clone(),
              doubles.clone(),
              flags.clone(),
              new String[] {"a", null}.clone()
            });
    show(
        "dimensions",
        () ->
            new Object[] {new int[2][1][3], new long[2][0][4], new String[1][2][], new byte[0][5]});
    show(
        "names",
        () ->
            new Object[] {
              new int[0][][].getClass(),
              new String[0][].getClass().getComponentType(),
              int[].class.getSuperclass(),
              int[].class.getInterfaces()
            });
    show("negative", () -> new int[-1]);
    show("negative references", () -> new String[Integer.MIN_VALUE]);
    show("negative inner", () -> new int[0][-2]);
    for (int index : new int[] {-1, 2, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 29}) {
      show("load", () -> longs[index]);
      show("store", () -> bytes[index] = 1);
    }
    Object[] numbers = new Number[2];
    Object[] rows = new Comparable<?>[1][];
    show("good store", () -> numbers[0] = 1.5);
    show("bad store", () -> numbers[1] = "text");
    show("bounds before type", () -> numbers[2] = "text");
    show("good row", () -> rows[0] = new String[0]);
    show("bad row", () -> rows[0] = new int[0]);
    for (Object value :
        new Object[] {null, ints, numbers, rows, new int[0][], new Runnable[0], "text"}) {
      show(
          "instanceof",
          () ->
              List.of(
                  value instanceof Object[],
                  value instanceof int[],
                  value instanceof Object[][],
                  value instanceof Cloneable,
                  value instanceof Serializable,
                  value instanceof Serializable[],
                  value instanceof Comparable<?>[][]));
      show("cast", () -> (Number[]) value);
    }
    show("overlap up", () -> copy(ints, 0, ints, 1, 4));
    show("overlap down", () -> copy(ints, 2, ints, 0, 3));
    show("empty at end", () -> copy(ints, 5, ints, 5, 0));
    show("past source", () -> copy(ints, 3, ints, 0, 3));
    show("past target", () -> copy(numbers, 0, numbers, 1, 2));
    show("overflow", () -> copy(ints, Integer.MAX_VALUE, ints, 0, 2));
    show("negative index", () -> copy(bytes, -1, bytes, 0, 1));
    show("negative length", () -> copy(ints, 0, ints, 0, -1));
    show("other primitive", () -> copy(ints, 0, longs, 0, 1));
    show("primitive to reference", () -> copy(ints, 0, numbers, 0, 1));
    show("no array", () -> copy("text", 0, ints, 0, 0));
    show("partial", () -> copy(new Object[] {7, "x"}, 0, numbers, 0, 2));
    show("after partial", () -> numbers);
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
