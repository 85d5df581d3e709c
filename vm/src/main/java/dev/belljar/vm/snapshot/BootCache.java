package dev.belljar.vm.snapshot;

import dev.belljar.vm.memory.ImageReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Keeps boot images on disk.
 *
 * <pre>
 * file: | key | checksum of the image | image |
 * </pre>
 */
public final class BootCache {
  private final CacheFolder folder;
  private final byte[] key;
  private final String file;
  private final boolean metered;

  /**
   * @param build differs between any two builds of Belljar
   */
  public BootCache(CacheFolder folder, String build, boolean metered) {
    this.metered = metered;
    this.folder = folder;
    String platform = BootImage.platform() + (metered ? "\nmetered" : "");
    this.key = (build + "\n" + platform).getBytes(StandardCharsets.UTF_8);
    this.file = "boot-" + Integer.toHexString(platform.hashCode());
  }

  /**
   * The stored image, which is made first if it is missing, stale or damaged. Null if it cannot be
   * stored, since making one takes longer than a plain boot.
   */
  public @Nullable BootImage get() {
    return get(() -> BootImage.create(metered));
  }

  @Nullable BootImage get(Supplier<BootImage> boot) {
    try {
      byte[] bytes = folder.read(file);
      if (bytes != null && !isSound(bytes)) bytes = folder.write(file, () -> fileOf(boot.get()));
      return bytes == null ? null : new BootImage(bytes, imageStart());
    } catch (UncheckedIOException | SnapshotException unusable) {
      return null;
    }
  }

  private int imageStart() {
    return key.length + Integer.BYTES;
  }

  private boolean isSound(byte[] bytes) {
    return bytes.length > imageStart()
        && Arrays.equals(bytes, 0, key.length, key, 0, key.length)
        && new ImageReader(bytes, key.length).readInt() == checksum(bytes, imageStart());
  }

  private byte[] fileOf(BootImage image) {
    byte[] bytes = image.toBytes();
    ByteBuffer whole = ByteBuffer.allocate(imageStart() + bytes.length);
    return whole.put(key).putInt(checksum(bytes, 0)).put(bytes).array();
  }

  private static int checksum(byte[] bytes, int start) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, start, bytes.length - start);
    return (int) checksum.getValue();
  }
}
