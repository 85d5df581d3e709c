package dev.belljar.vm.host.file;

import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Entropy;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Set;

/** A private folder, of an isolate's or of Belljar's own. Closing it deletes all that it holds. */
public final class TemporaryFolder implements AutoCloseable {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      EnumSet.of(
          PosixFilePermission.OWNER_READ,
          PosixFilePermission.OWNER_WRITE,
          PosixFilePermission.OWNER_EXECUTE);

  // A name has a letter for each four random bits, and then enough to make up any hash code.
  private static final int RANDOM_LETTERS = 16;
  private static final int BALANCING_LETTERS = 7;
  private static final int HASH_BASE = 31;

  private final Path path;
  private boolean created;
  private boolean deleted;

  /** Most guests never use their folder, so it is made on first use. */
  public TemporaryFolder() {
    this("belljar-");
  }

  /** Makes one at once. The purpose becomes part of its name. */
  public static TemporaryFolder create(String purpose) throws IOException {
    TemporaryFolder folder = new TemporaryFolder("belljar-" + purpose + "-");
    Files.createDirectory(folder.path, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    folder.created = true;
    return folder;
  }

  private TemporaryFolder(String prefix) {
    path = Path.of(System.getProperty("java.io.tmpdir"), prefix + randomName()).toAbsolutePath();
  }

  /**
   * All names have the same length and hash code, and only small letters. So a guest spends the
   * same fuel on escaping or looking up its paths, whichever name it got.
   */
  private static String randomName() {
    while (true) {
      char[] name = "a".repeat(RANDOM_LETTERS + BALANCING_LETTERS).toCharArray();
      long bits = Entropy.nextLong();
      for (int i = 0; i < RANDOM_LETTERS; i++, bits >>>= 4) name[i] += (char) (bits & 15);
      long lacking = Integer.toUnsignedLong(-new String(name).hashCode());
      for (int i = name.length - 1; lacking % HASH_BASE <= 'z' - 'a'; i--, lacking /= HASH_BASE) {
        if (lacking == 0) return new String(name);
        name[i] += (char) (lacking % HASH_BASE);
      }
    }
  }

  public Path path() {
    return path;
  }

  /** Fails if the name is taken, so nobody gains by guessing it. */
  synchronized void create() throws PosixException {
    if (!created && !deleted) {
      Libc.MKDIRAT.call(GuestPath.WORKING_DIRECTORY, CString.of(path), 0700);
      created = true;
    }
  }

  /**
   * Deletes the folder and all in it. A guest can nest folders deeper than any path may be long and
   * take away their permissions, so each is unlocked and moved to the top before it is emptied.
   */
  @Override
  public synchronized void close() {
    deleted = true;
    if (!created) {
      return;
    }
    created = false;
    Deque<Path> folders = new ArrayDeque<>();
    try {
      unlock(path);
      empty(path, folders);
      while (!folders.isEmpty()) {
        Path folder = folders.pop();
        empty(folder, folders);
        Files.delete(folder);
      }
      Files.delete(path);
    } catch (IOException | DirectoryIteratorException _) {
      // Someone else removed or holds part of it. Closing the isolate must still succeed.
    }
  }

  private void empty(Path folder, Deque<Path> folders) throws IOException {
    boolean top = folder.equals(path);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          unlock(entry);
          String name = Long.toHexString(Entropy.nextLong());
          folders.push(top ? entry : Files.move(entry, path.resolve(name)));
        } else {
          Files.delete(entry);
        }
      }
    }
  }

  private static void unlock(Path folder) throws IOException {
    Files.setPosixFilePermissions(folder, OWNER_ONLY);
  }
}
