package dev.belljar.vm.host.file;

import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Takes paths apart. They are {@link CString#raw} strings, in which the root is the empty path, so
 * that each name follows a slash.
 */
final class PathNames {
  private PathNames() {}

  /** Puts the names of a path in front of those that are still to be followed. */
  static void prepend(String path, Deque<String> names) {
    // Only a folder can be followed by a slash.
    if (path.endsWith("/")) names.push(".");
    for (int end = path.length(); end > 0; ) {
      int start = path.lastIndexOf('/', end - 1);
      if (start + 1 < end) names.push(path.substring(start + 1, end));
      end = start;
    }
  }

  /** The root is its own parent. */
  static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Where a name leads from a folder, if it is no link. */
  static String step(String folder, String name) {
    return name.equals(".") ? folder : name.equals("..") ? parent(folder) : folder + "/" + name;
  }

  /** Where an absolute path leads, if it has no link in it. */
  static String normalize(String path) {
    Deque<String> names = new ArrayDeque<>();
    prepend(path, names);
    String normal = "";
    for (String name : names) normal = step(normal, name);
    return normal;
  }

  static boolean isUnder(String path, String root) {
    return path.startsWith(root)
        && (path.length() == root.length() || path.charAt(root.length()) == '/');
  }

  static CString toPath(String path) {
    return new CString(path.isEmpty() ? "/" : path);
  }

  static CString readLink(int folder, CString name) throws PosixException {
    byte[] target = new byte[CString.MAX_PATH];
    return CString.of(target, 0, (int) Libc.READLINKAT.call(folder, name, target, target.length));
  }

  /** Null if the name is no link, or cannot be read. */
  static @Nullable CString linkTarget(int folder, CString name) {
    try {
      return readLink(folder, name);
    } catch (PosixException e) {
      return null;
    }
  }
}
