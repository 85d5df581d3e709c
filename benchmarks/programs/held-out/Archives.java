// jars: commons-compress commons-codec commons-io commons-lang3
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

/** Packs logs into a tar file with bzip2, and unpacks them, with Commons Compress. */
public class Archives {
  static final int SEED = 0;

  public static void main(String[] args) throws Exception {
    Random random = new Random(SEED);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new BZip2CompressorOutputStream(packed))) {
      for (int day = 0; day < 200; day++) {
        byte[] log =
            random
                .ints(400, 0, 99999)
                .mapToObj(n -> "GET /page/" + n % 700 + " took " + n + " ms\n")
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
        TarArchiveEntry entry = new TarArchiveEntry("logs/day" + day + ".log");
        entry.setSize(log.length);
        entry.setModTime(day * 86_400_000L);
        tar.putArchiveEntry(entry);
        tar.write(log);
        tar.closeArchiveEntry();
      }
    }
    long sum = packed.size();
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(
            new BZip2CompressorInputStream(new ByteArrayInputStream(packed.toByteArray())))) {
      while (tar.getNextEntry() != null) sum = sum * 31 + Arrays.hashCode(tar.readAllBytes());
    }
    System.out.println(sum);
  }
}
