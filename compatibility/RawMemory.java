// needs: org.apache.fory:fory-core:0.11.2
// needs: io.airlift:aircompressor:2.0.2
// needs: org.lz4:lz4-java:1.8.0
// needs: org.jctools:jctools-core:4.0.5
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.fory.Fory;
import org.apache.fory.logging.LoggerFactory;
import org.jctools.maps.NonBlockingHashMapLong;

/** Uses libraries that read objects, arrays and buffers through {@code sun.misc.Unsafe}. */
public class RawMemory {
  public record Sample(byte kind, long time, double[] values, String name) {}

  public static void main(String[] args) {
    LoggerFactory.disableLogging();
    Fory fory = Fory.builder().requireClassRegistration(false).build();
    List<Sample> samples =
        IntStream.range(0, 50_000)
            .mapToObj(n -> new Sample((byte) n, n * 1000L, new double[] {n}, "s" + n))
            .toList();
    byte[] bytes = fory.serialize(samples);
    System.out.println(Arrays.equals(bytes, fory.serialize(fory.deserialize(bytes))));

    ByteBuffer packed = ByteBuffer.allocateDirect(2 * bytes.length);
    new ZstdCompressor().compress(ByteBuffer.wrap(bytes), packed);
    ByteBuffer unpacked = ByteBuffer.allocate(bytes.length);
    new ZstdDecompressor().decompress(packed.flip(), unpacked);
    System.out.println(packed.limit() + " " + Arrays.equals(bytes, unpacked.array()));

    LZ4Factory lz4 = LZ4Factory.unsafeInstance();
    byte[] block = lz4.fastCompressor().compress(bytes);
    System.out.println(
        Arrays.equals(bytes, lz4.fastDecompressor().decompress(block, bytes.length)));

    var byTime = new NonBlockingHashMapLong<Sample>();
    samples.parallelStream().forEach(sample -> byTime.put(sample.time(), sample));
    System.out.println(byTime.size() + " " + byTime.get(7000).name());
  }
}
