package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows one path as the system would, holding each folder open until it has the next.
 *
 * <p>The walk enters only folders that are granted or that lead to a grant, so links and {@code ..}
 * neither widen a grant nor tell the guest what exists outside it.
 */
final class PathWalk {
  static final int MAX_LINKS = 40;

  /** Each {@code ..} starts again at the root, so the length of a path does not bound the work. */
  private static final int MAX_STEPS = 16 << 10;

  private static final int FOLDER =
      OpenFlags.PATH | OpenFlags.DIRECTORY | SystemDescriptor.CLOSE_ON_EXEC;
  private static final int SYS_OPENAT2 = 437;
  private static final int RESOLVE_NO_SYMLINKS = 4;

  /** What {@code /proc/mounts} and {@code /proc/net} lead to. They say nothing of the process. */
  private static final Set<String> FACTS_OF_THE_MACHINE = Set.of("mounts", "net");

  private final Roots roots;
  private final TemporaryFolder temporary;
  private final BlockingCalls calls;
  private final Deque<String> names = new ArrayDeque<>();

  /** Null at the root. */
  private @Nullable SystemDescriptor folder;

  private String real = "";
  private int steps;

  PathWalk(Roots roots, TemporaryFolder temporary, BlockingCalls calls) {
    this.roots = roots;
    this.temporary = temporary;
    this.calls = calls;
  }

  /**
   * @param start null for an absolute path. The walk closes it, or hands it to the place.
   * @param whole the absolute path, for the words of a denial
   */
  Place follow(@Nullable OpenFile start, CString path, CString whole, Need need, boolean followLast)
      throws PosixException {
    try {
      if (start == null) {
        restartAt(path.raw());
      } else {
        moveTo(start, Objects.requireNonNull(start.realPath()));
        PathNames.prepend(path.raw(), names);
      }
      return follow(whole, need, followLast);
    } catch (PosixException e) {
      moveTo(null, "");
      throw e;
    }
  }

  private Place follow(CString whole, Need need, boolean followLast) throws PosixException {
    for (int links = 0; ; ) {
      calls.checkNotCancelled();
      if (++steps > MAX_STEPS || links > MAX_LINKS) throw new PosixException(Errno.ELOOP);
      if (real.length() > 4 * CString.MAX_PATH) throw new PosixException(Errno.ENAMETOOLONG);
      String name = names.isEmpty() ? "." : names.pop();
      boolean isLast = names.isEmpty();
      if (name.equals(".") && !isLast) continue;
      // The folder may have been moved meanwhile, and its parent be outside the grant by now.
      if (name.equals("..")) {
        restartAt(PathNames.parent(real) + (isLast ? "/" : ""));
        continue;
      }
      String next = PathNames.step(real, name);
      boolean allowed = roots.allow(next, isLast ? need : Need.LOOK);
      if (allowed && showsAProcess(name)) throw PosixException.denied("--allow-all");
      if (next.equals(roots.temporary())) temporary.create();
      if (allowed && !isLast && tryEnter(name, next)) continue;

      CString target = isLast && !followLast ? null : PathNames.linkTarget(fd(), inFolder(name));
      if (target == null) {
        if (!allowed) throw need.denial(whole);
        if (!isLast) throw new PosixException(Errno.ENOTDIR);
        return new Place(folder, inFolder(name), false, next);
      }
      links++;
      if (target.isAbsolute()) restartAt(target.raw());
      else PathNames.prepend(target.raw(), names);
    }
  }

  /** Returns false if the name is a link or a file. */
  private boolean tryEnter(String name, String next) throws PosixException {
    try {
      moveTo(hold(Libc.OPENAT.call(fd(), inFolder(name), FOLDER | OpenFlags.NO_FOLLOW)), next);
      return true;
    } catch (PosixException e) {
      if (e.errno() == Errno.ENOTDIR) return false;
      throw e;
    }
  }

  /** Goes back to the root, and from there in one call through as many plain folders as it can. */
  private void restartAt(String path) throws PosixException {
    moveTo(null, "");
    PathNames.prepend(path, names);
    StringBuilder plain = new StringBuilder();
    int count = 0;
    for (String name : names) {
      if (count == names.size() - 1
          || name.equals(".")
          || name.equals("..")
          || mayShowAProcess(name)) break;
      plain.append('/').append(name);
      count++;
    }
    String leap = plain.toString();
    if (count < 2 || !roots.allow(leap, Need.LOOK)) return;
    try {
      long[] how = {FOLDER, 0, RESOLVE_NO_SYMLINKS};
      int size = how.length * Long.BYTES;
      moveTo(hold(Libc.SYSCALL.call(SYS_OPENAT2, fd(), new CString(leap), how, size)), leap);
      for (steps += count; count > 0; count--) names.pop();
    } catch (PosixException e) {
      // A class loader asks a folder for each class of every jar, so this failure must be quick.
      if (e.errno() == Errno.ENOENT && !PathNames.isUnder(leap, roots.temporary())) throw e;
      // A link is on the way, the private folder is not made yet, or the kernel is old.
    }
  }

  /** The folder of a process shows its memory, environment and open files, other isolates' too. */
  private boolean showsAProcess(String name) throws PosixException {
    return folder != null
        && mayShowAProcess(name)
        && !FACTS_OF_THE_MACHINE.contains(Objects.requireNonNullElse(names.peek(), ""))
        && FileSystemStatus.of(folder).isProc();
  }

  private static boolean mayShowAProcess(String name) {
    for (int i = 0; i < name.length(); i++)
      if (name.charAt(i) < '0' || name.charAt(i) > '9') return name.equals("kcore");
    return true;
  }

  private int fd() {
    return folder == null ? GuestPath.WORKING_DIRECTORY : folder.fd();
  }

  private CString inFolder(String name) {
    return new CString(folder == null ? "/" + name : name);
  }

  private SystemDescriptor hold(long fd) {
    return new SystemDescriptor((int) fd, calls);
  }

  private void moveTo(@Nullable SystemDescriptor next, String path) {
    if (folder != null) folder.closeQuietly();
    folder = next;
    real = path;
  }
}
