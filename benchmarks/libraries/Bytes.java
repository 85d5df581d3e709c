import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA3Digest;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Compression and hashing in plain Java, for which no JVM has intrinsics. */
public final class Bytes {
  private static final byte[] LOG = log();

  public static void main(String[] args) throws Throwable {
    Rounds.serve(args, Map.of("xz", Bytes::xz, "bouncycastle", Bytes::digests));
  }

  static byte[] log() {
    Random random = new Random(2);
    StringBuilder log = new StringBuilder();
    while (log.length() < 100_000) {
      log.append(random.nextInt(4) == 0 ? "POST /orders/" : "GET /products/");
      log.append(random.nextInt(3000)).append(" 200 ").append(random.nextInt(90)).append(" ms\n");
    }
    return log.toString().getBytes(StandardCharsets.UTF_8);
  }

  static long xz() throws IOException {
    LZMA2Options options = new LZMA2Options();
    options.setDictSize(1 << 17);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new XZOutputStream(packed, options)) {
      out.write(LOG);
    }
    try (InputStream in = new XZInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
      return 31L * Arrays.hashCode(packed.toByteArray()) + Arrays.hashCode(in.readAllBytes());
    }
  }

  static long digests() {
    long checksum = 0;
    for (Digest digest : List.of(new SHA256Digest(), new SHA3Digest(), new Blake2bDigest())) {
      for (int i = 0; i < 6; i++) digest.update(LOG, 0, LOG.length);
      byte[] hash = new byte[digest.getDigestSize()];
      digest.doFinal(hash, 0);
      checksum = checksum * 31 + Arrays.hashCode(hash);
    }
    return checksum;
  }
}
