package dev.belljar.vm.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import jdk.internal.misc.VM;
import org.jspecify.annotations.Nullable;

/** A folder of files that can be made again, and that only its owner can enter. */
public final class CacheFolder {
  private static final int GROUP_AND_OTHERS = 0077;

  private final Path folder;
  private final int user;

  public CacheFolder(Path folder) {
    this(folder, (int) VM.geteuid());
  }

  CacheFolder(Path folder, int user) {
    this.folder = folder;
    this.user = user;
  }

  /** A file's bytes: none if it is missing, and null if the folder is unusable. */
  public byte @Nullable [] read(String name) {
    try {
      if (!Files.exists(folder))
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
        return entries instanceof SecureDirectoryStream<Path> held && isPrivate(held)
            ? read(held, name)
            : null;
      }
    } catch (IOException | UncheckedIOException unusable) {
      return null;
    }
  }

  /**
   * Whoever can write a boot image can run code as its user. So the folder must be this user's and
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

  private static byte[] read(SecureDirectoryStream<Path> held, String name) {
    try (InputStream in =
        Channels.newInputStream(
            held.newByteChannel(Path.of(name), Set.of(StandardOpenOption.READ)))) {
      return in.readAllBytes();
    } catch (IOException missing) {
      return new byte[0];
    }
  }

  /**
   * Replaces a file atomically, in a folder that {@link #read} has accepted. Returns null if that
   * fails, which mostly shows before the content is asked for.
   */
  public byte @Nullable [] write(String name, Supplier<byte[]> content) {
    try {
      // Files.createTempFile would start a SecureRandom, which takes as long as a short run.
      Path draft =
          Files.createFile(
              folder.resolve("draft-" + Long.toHexString(ThreadLocalRandom.current().nextLong())),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      try {
        byte[] bytes = content.get();
        Files.write(draft, bytes);
        Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        return bytes;
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException unusable) {
      return null;
    }
  }
}
