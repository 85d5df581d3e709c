import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Loops over arrays, most of which HotSpot turns into vector instructions. */
public final class Loops {
  static final int[] NUMBERS = new Random(3).ints(4000, -1000, 1000).toArray();

  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "checksums",
            Loops::checksums,
            "saxpy",
            Loops::saxpy,
            "reductions",
            Loops::reductions,
            "samples",
            Loops::samples,
            "stencil",
            Loops::stencil,
            "faults",
            Loops::faults));
  }

  /** HotSpot has the processor's instructions for these. */
  static long checksums() {
    byte[] data = new byte[100_000];
    new Random(3).nextBytes(data);
    long hash = 0;
    for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
      for (int i = 0; i < 200; i++) sum.update(data);
      for (int at = 0; at + 200 <= data.length; at += 10) sum.update(data, at, 200);
      hash += sum.getValue();
    }
    return hash;
  }

  static long saxpy() {
    float[] x = new float[NUMBERS.length], y = new float[NUMBERS.length];
    for (int i = 0; i < x.length; i++) x[i] = NUMBERS[i];
    for (int round = 0; round < 5000; round++) scaleAndAdd(round * 0.001f, x, y);
    return Arrays.hashCode(y);
  }

  static void scaleAndAdd(float factor, float[] x, float[] y) {
    for (int i = 0; i < y.length; i++) y[i] += factor * x[i];
  }

  static long reductions() {
    long hash = 0;
    for (int round = 0; round < 3000; round++) {
      int sum = round, largest = Integer.MIN_VALUE;
      for (int each : NUMBERS) sum += each * each;
      for (int each : NUMBERS) largest = Math.max(largest, each ^ round);
      hash = hash * 31 + sum + largest;
    }
    return hash;
  }

  static long samples() {
    byte[] left = new byte[NUMBERS.length], right = new byte[NUMBERS.length];
    short[] mixed = new short[NUMBERS.length];
    for (int i = 0; i < left.length; i++) left[i] = (byte) NUMBERS[i];
    for (int round = 0; round < 2000; round++) {
      for (int i = 0; i < left.length; i++) right[i] = (byte) (right[i] ^ left[i] + round);
      for (int i = 0; i < mixed.length; i++) mixed[i] += (short) (right[i] * 3);
    }
    return Arrays.hashCode(mixed);
  }

  static long stencil() {
    int size = 200;
    double[][] heat = new double[size][size], next = new double[size][size];
    heat[size / 2][size / 2] = 1e9;
    for (int step = 0; step < 200; step++) {
      for (int y = 1; y < size - 1; y++)
        for (int x = 1; x < size - 1; x++)
          next[y][x] = 0.25 * (heat[y - 1][x] + heat[y + 1][x] + heat[y][x - 1] + heat[y][x + 1]);
      double[][] spare = heat;
      heat = next;
      next = spare;
    }
    return Arrays.deepHashCode(heat);
  }

  /** Lets the JVM's own checks find the edge of an array, and a zero. */
  static long faults() {
    long sum = 0;
    for (int i = 0; i < 1_000_000; i++) {
      try {
        sum += 1000 / (NUMBERS[i % 4400] % 8);
      } catch (ArrayIndexOutOfBoundsException | ArithmeticException skipped) {
        sum++;
      }
    }
    return sum;
  }
}
