package dev.belljar.vm.snapshot;

import dev.belljar.vm.memory.ImageReader;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import jdk.internal.misc.VM;
import org.jspecify.annotations.Nullable;

/**
 * Keeps boot images on disk, in a folder that only its owner can enter.
 *
 * <pre>
 * file: | key | checksum of the image | image |
 * </pre>
 */
public final class BootCache {
  private static final int GROUP_AND_OTHERS = 0077;

  private final Path folder;
  private final String key;
  private final Path file;
  private final int user;
  private final boolean metered;

  /**
   * @param build differs between any two builds of Belljar
   */
  public BootCache(Path folder, String build, boolean metered) {
    this(folder, build, metered, (int) VM.geteuid());
  }

  BootCache(Path folder, String build, boolean metered, int user) {
    this.metered = metered;
    this.user = user;
    this.folder = folder;
    String platform = BootImage.platform() + (metered ? "\nmetered" : "");
    this.key = build + "\n" + platform;
    this.file = folder.resolve("boot-" + Integer.toHexString(platform.hashCode()));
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
      if (!Files.exists(folder))
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
        if (!(entries instanceof SecureDirectoryStream<Path> held) || !isPrivate(held)) return null;
        BootImage stored = read(held);
        return stored != null ? stored : create(boot);
      }
    } catch (IOException | UncheckedIOException | SnapshotException unusable) {
      return null;
    }
  }

  /**
   * Whoever can write an image can run code as its user. So the folder must be this user's and
   * nobody else's, and it is held open from the check to the read, because its name may be given to
   * another.
   */
  private boolean isPrivate(SecureDirectoryStream<Path> held) throws IOException {
    Object identity =
        held.getFileAttributeView(BasicFileAttributeView.class).readAttributes().fileKey();
    Map<String, Object> found = Files.readAttributes(folder, "unix:uid,mode,fileKey");
    return identity.equals(found.get("fileKey"))
        && found.get("uid") instanceof Integer owner
        && owner == user
        && found.get("mode") instanceof Integer mode
        && (mode & GROUP_AND_OTHERS) == 0;
  }

  private @Nullable BootImage read(SecureDirectoryStream<Path> held) {
    byte[] bytes;
    try (InputStream in =
        Channels.newInputStream(
            held.newByteChannel(file.getFileName(), Set.of(StandardOpenOption.READ)))) {
      bytes = in.readAllBytes();
    } catch (IOException missing) {
      return null;
    }
    byte[] expected = key.getBytes(StandardCharsets.UTF_8);
    int start = expected.length + Integer.BYTES;
    boolean sound =
        bytes.length > start
            && Arrays.equals(bytes, 0, expected.length, expected, 0, expected.length)
            && new ImageReader(bytes, expected.length).readInt() == checksum(bytes, start);
    return sound ? new BootImage(bytes, start) : null;
  }

  private BootImage create(Supplier<BootImage> boot) throws IOException {
    Path draft = Files.createTempFile(folder, "draft-", "");
    try {
      byte[] image = boot.get().toBytes();
      try (var out = new DataOutputStream(Files.newOutputStream(draft))) {
        out.write(key.getBytes(StandardCharsets.UTF_8));
        out.writeInt(checksum(image, 0));
        out.write(image);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return new BootImage(image, 0);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static int checksum(byte[] bytes, int start) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, start, bytes.length - start);
    return (int) checksum.getValue();
  }
}
