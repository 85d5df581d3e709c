// stress: 1000
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.Callable;

/**
 * System.arraycopy and java.lang.reflect.Array over every pairing of types, with their messages.
 */
public class ArrayNatives {
  public static void main(String[] args) {
    copies();
    largeCopies();
    reflectiveAccess();
    for (Class<?> type : new Class<?>[] {void.class, int.class, String[].class}) {
      for (int[] lengths : new int[][] {{}, {-1}, {2}, {0, -3}, {1, 2}, new int[255]}) {
        show(() -> Array.newInstance(type, lengths).getClass().getName().length());
        if (lengths.length == 1) show(() -> Array.newInstance(type, lengths[0]).getClass());
      }
    }
  }

  static Object[] samples() {
    return new Object[] {
      null,
      "text",
      new boolean[] {true},
      new byte[] {-1},
      new char[] {'c'},
      new short[] {-2},
      new int[] {1 << 30 | 1},
      new long[] {-4},
      new float[] {1.5f},
      new double[] {2.5},
      new String[] {"s"},
      new Object[] {1},
      new Integer[] {2},
      new int[][] {{}}
    };
  }

  static void copies() {
    for (Object from : samples()) {
      for (Object to : samples()) show(() -> copy(from, 0, to, 0, 1));
    }
    int[][] ranges = {
      {-1, 0, 0},
      {0, -1, 0},
      {0, 0, -1},
      {4, 0, 0},
      {3, 2, 0},
      {2, 0, 2},
      {0, 1, 2},
      {1, 0, Integer.MAX_VALUE}
    };
    for (int[] range : ranges) {
      show(() -> copy(new long[3], range[0], new long[2], range[1], range[2]));
      show(() -> copy(new String[3], range[0], new Object[2], range[1], range[2]));
    }
    String[] partial = new String[3];
    show(() -> copy(new Object[] {"a", 1, "c"}, 0, partial, 0, 3));
    System.out.println(Arrays.toString(partial));
  }

  /** Long copies go in chunks, whose order matters when the ranges overlap. */
  static void largeCopies() {
    int[] numbers = new int[700_000];
    for (int i = 0; i < numbers.length; i += 997) numbers[i] = i;
    System.arraycopy(numbers, 0, numbers, 5, 690_000);
    System.arraycopy(numbers.clone(), 11, numbers, 0, 600_000);
    System.arraycopy(numbers, 997, numbers, 0, 690_000);
    long sum = 0;
    for (int i = 991; i < numbers.length; i += 997) sum = sum * 31 + numbers[i];
    System.out.println(sum);
  }

  static void reflectiveAccess() {
    for (Object array : samples()) {
      show(() -> Array.getLength(array) + " " + Array.get(array, 0).getClass());
      show(() -> Array.get(array, 1));
      show(() -> Array.getChar(array, 0));
      show(() -> Array.getShort(array, 0));
      show(() -> Array.getFloat(array, 0));
      show(() -> Array.getDouble(array, 0));
      for (Object value : new Object[] {null, true, (byte) 1, 'x', (short) 2, 3, 4L, 5f, 6d, "s"}) {
        show(
            () -> {
              Array.set(array, 0, value);
              return Array.get(array, 0);
            });
      }
      show(
          () -> {
            Array.setChar(array, 0, 'y');
            return Array.get(array, 0);
          });
    }
  }

  static String copy(Object from, int fromIndex, Object to, int toIndex, int count) {
    System.arraycopy(from, fromIndex, to, toIndex, count);
    return Arrays.deepToString(new Object[] {to});
  }

  static void show(Callable<?> action) {
    try {
      System.out.println(action.call());
    } catch (Exception e) {
      System.out.println(e);
    }
  }
}
