import java.util.Arrays;

/** IEEE 754 corners: signed zeros, NaN in comparisons, subnormals, saturating conversions. */
public class FloatingPoint {
  static final double[] VALUES = {
    0.0,
    -0.0,
    1,
    -1,
    0.1,
    0.5,
    -2.5,
    3.5,
    16777217,
    2147483647.5,
    -2147483649.0,
    1e19,
    -1e19,
    Float.MIN_VALUE,
    Float.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  static void row(Object... values) {
    System.out.println(Arrays.toString(values));
  }

  static void doubles(double a, double b) {
    row(
        a + b,
        a - b,
        a * b,
        a / b,
        a % b,
        a < b,
        a <= b,
        a > b,
        a >= b,
        a == b,
        !(a < b),
        !(a >= b),
        Double.compare(a, b),
        Math.min(a, b),
        Math.max(a, b));
  }

  static void floats(float a, float b) {
    row(
        a + b,
        a - b,
        a * b,
        a / b,
        a % b,
        a < b,
        a <= b,
        a > b,
        a >= b,
        a != b,
        !(a > b),
        !(a <= b),
        Float.compare(a, b),
        Math.min(a, b),
        Math.max(a, b));
  }

  public static void main(String[] args) {
    for (double a : VALUES) {
      float f = (float) a;
      row(
          -a,
          (int) a,
          (long) a,
          (byte) a,
          (char) a,
          (short) a,
          f,
          -f,
          (int) f,
          (long) f,
          (double) f);
      row(
          Double.doubleToLongBits(a),
          Float.floatToIntBits(f),
          Double.toHexString(a),
          Float.float16ToFloat(Float.floatToFloat16(f)));
      row(
          Math.abs(a),
          Math.sqrt(a),
          Math.floor(a),
          Math.ceil(a),
          Math.rint(a),
          Math.round(a),
          Math.round(f),
          Math.signum(a),
          Math.ulp(a),
          Math.nextUp(a),
          Math.fma(a, 3, 0.1),
          Math.fma(f, f, -1f),
          Math.getExponent(a));
      row(
          StrictMath.sin(a),
          StrictMath.cos(a),
          StrictMath.tan(a),
          StrictMath.exp(a),
          StrictMath.log(a),
          StrictMath.cbrt(a),
          StrictMath.pow(a, 1.5),
          StrictMath.atan2(a, 2),
          StrictMath.hypot(a, 3));
      // Math may differ from StrictMath in the last place, which rounding to float hides.
      row(
          (float) Math.sin(a),
          (float) Math.cos(a),
          (float) Math.exp(a),
          (float) Math.log(a),
          (float) Math.log10(a),
          (float) Math.pow(a, 3),
          (float) Math.tanh(a));
      for (double b : VALUES) {
        doubles(a, b);
        floats(f, (float) b);
      }
    }
    for (long value :
        new long[] {
          16777217,
          (1L << 53) + 1,
          Long.MAX_VALUE,
          Long.MIN_VALUE,
          0x7fffffbfffffffffL,
          (1L << 60) + (1L << 36) + 1
        }) {
      row((float) value, (double) value, (float) (int) value, (double) (int) value);
    }
    row(
        Double.doubleToRawLongBits(Double.longBitsToDouble(0x7ff8000000000123L)),
        Float.floatToRawIntBits(Float.intBitsToFloat(0x7fc00123)));
    row(Double.parseDouble("2.2250738585072012e-308"), Float.parseFloat("0x1.8p1"), 2e-3, 1.0e23);
  }
}
