import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Big integers at the sizes where the algorithms change, decimals, digests and checksums. */
public class BigNumbers {
  public static void main(String[] args) throws Exception {
    Random random = new Random(3);
    for (int bits : new int[] {1, 31, 32, 33, 64, 65, 500, 2600, 4200, 9000}) {
      BigInteger a = new BigInteger(bits, random).setBit(bits - 1),
          b = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
      BigInteger product = a.multiply(b).negate();
      System.out.println(
          Stream.of(
                  product,
                  b.multiply(b),
                  a.pow(3),
                  product.divide(a.add(BigInteger.TWO)),
                  product.mod(a),
                  a.gcd(b),
                  a.sqrt(),
                  product.shiftRight(17),
                  a.shiftLeft(45),
                  product.xor(b),
                  a.modPow(BigInteger.valueOf(65537), b),
                  new BigInteger(product.toString(36), 36))
              .map(BigInteger::hashCode)
              .toList());
    }
    show(
        "factorial",
        () ->
            IntStream.rangeClosed(1, 60)
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger::multiply)
                .get());
    show("prime", () -> BigInteger.TWO.pow(127).subtract(BigInteger.ONE).isProbablePrime(20));
    show(
        "decimals",
        () ->
            List.of(
                new BigDecimal(0.1),
                BigDecimal.TWO.sqrt(new MathContext(50)),
                new BigDecimal("2.675").setScale(2, RoundingMode.HALF_EVEN),
                new BigDecimal("1e-400").doubleValue()));
    show("endless", () -> BigDecimal.ONE.divide(new BigDecimal(3)));
    byte[] data = new byte[3001];
    random.nextBytes(data);
    for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"))
      show(
          algorithm,
          () -> HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(data)));
    for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
      checksum.update(data, 1, 2999);
      checksum.update(7);
      System.out.println(checksum.getValue());
    }
    show(
        "base 64",
        () ->
            Arrays.equals(
                data, Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(data))));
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
