package dev.belljar.vm.host;

import dev.belljar.vm.host.file.FileMetadata;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Looks into a guest's jars and class folders on the VM's behalf. The guest chooses the paths, so
 * nothing is read that it could not read itself, and nothing large.
 */
public final class ClassPathFiles {
  private static final long MAX_JAR = 128 << 20;
  private static final int MAX_CLASS = 1 << 20;

  private ClassPathFiles() {}

  /** Why the guest finds nothing in this jar or folder, or null if there is no such reason. */
  public static @Nullable String faultOf(Host host, String entry) {
    try {
      host.metadata().checkAccess(GuestPath.of(entry), FileMetadata.READABLE);
      return null;
    } catch (PosixException e) {
      if (e.isRefusal()) return "is not granted: see --allow-read";
      return e.errno() == Errno.ENOENT ? "does not exist" : "cannot be read";
    }
  }

  /** The start of a class file in a jar or folder, or null if none can be read. */
  public static byte @Nullable [] read(Host host, String entry, String className) {
    String name = className + ".class";
    boolean inFolder = entry.endsWith("/");
    GuestPath path = GuestPath.of(inFolder ? entry + name : entry);
    // A named pipe must not make this wait.
    try (OpenFile file = host.files().openFile(path, SystemDescriptor.NON_BLOCKING, 0)) {
      if (!file.isRegularFile() || file.size() > MAX_JAR) return null;
      String held = CString.ofDescriptor(file.fd()).toString();
      if (inFolder) return start(new FileInputStream(held));
      try (ZipFile zip = new ZipFile(held)) {
        ZipEntry found = zip.getEntry(name);
        return found == null ? null : start(zip.getInputStream(found));
      }
    } catch (PosixException | IOException | IllegalArgumentException unreadable) {
      return null;
    }
  }

  private static byte[] start(InputStream in) throws IOException {
    try (in) {
      return in.readNBytes(MAX_CLASS);
    }
  }
}
