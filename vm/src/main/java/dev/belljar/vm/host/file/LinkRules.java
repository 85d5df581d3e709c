package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Keeps the symbolic links that a guest makes or moves within its grant to write. The guest could
 * not follow one that leads out, but the host, or whoever collects its files, would.
 */
final class LinkRules {
  private final PathGuard guard;
  private final BlockingCalls calls;

  LinkRules(PathGuard guard, BlockingCalls calls) {
    this.guard = guard;
    this.calls = calls;
  }

  /** Checks a link with this target in the folder with this real path. */
  void checkLink(String folder, CString target) throws PosixException {
    if (guard.allowsAll()) return;
    // After a name, ".." means something else once that name has become a link.
    if (climbOf(target) < 0)
      throw PosixException.refused(Errno.EACCES, "a link's target may have .. only at its start");
    CString whole = PathNames.toPath(folder).resolve(target);
    try {
      guard.resolve(GuestPath.of(whole), Need.WRITE, true).close();
    } catch (PosixException e) {
      if (e.isRefusal()) throw e;
      guard.require(PathNames.normalize(whole.raw()), Need.WRITE);
    }
  }

  /** Checks what a new name would do to a link, or to the links in a folder. */
  void checkMove(Place from, FileStatus moved, Place to) throws PosixException {
    if (guard.allowsAll()) return;
    if (moved.isLink()) checkLink(to.realFolder(), PathNames.readLink(from.fd(), from.name()));
    if (moved.isDirectory() && !from.realFolder().equals(to.realFolder())) checkTree(from, to);
  }

  /**
   * Only a link that climbs out of the tree changes its meaning. A tree may be deeper than a path
   * is long, so the search holds one folder at a time and returns through "..".
   */
  private void checkTree(Place from, Place to) throws PosixException {
    Deque<Iterator<CString>> levels = new ArrayDeque<>();
    SystemDescriptor folder = openFolder(from.fd(), from.name());
    try {
      levels.push(checkFolder(folder, 0, to));
      while (levels.size() > 1 || levels.element().hasNext()) {
        boolean descends = levels.element().hasNext();
        SystemDescriptor previous = folder;
        folder = openFolder(previous.fd(), descends ? levels.element().next() : new CString(".."));
        previous.closeQuietly();
        if (descends) levels.push(checkFolder(folder, levels.size(), to));
        else levels.pop();
      }
    } finally {
      folder.closeQuietly();
    }
  }

  /** Returns the names of the folders in it. */
  private Iterator<CString> checkFolder(SystemDescriptor folder, int depth, Place to)
      throws PosixException {
    List<CString> folders = new ArrayList<>();
    for (CString name : new FolderReader(folder).rest(calls)) {
      calls.checkNotCancelled();
      FileStatus status = FileStatus.of(folder.fd(), name, Place.AT_SYMLINK_NOFOLLOW);
      if (status.isDirectory()) folders.add(name);
      CString target = status.isLink() ? PathNames.readLink(folder.fd(), name) : null;
      if (target == null || target.isAbsolute()) continue;
      int climb = climbOf(target);
      if (climb < 0) checkLink(to.real(), target);
      if (climb > depth) checkLink(to.realFolder(), withoutFirst(depth + 1, target));
    }
    return folders.iterator();
  }

  private SystemDescriptor openFolder(int parent, CString name) throws PosixException {
    int flags = OpenFlags.DIRECTORY | OpenFlags.NO_FOLLOW | SystemDescriptor.CLOSE_ON_EXEC;
    return new SystemDescriptor((int) Libc.OPENAT.call(parent, name, flags), calls);
  }

  /** How many times a target starts with "..", or -1 if it has that after a name. */
  private static int climbOf(CString target) {
    List<String> names = namesOf(target);
    int climb = 0;
    while (climb < names.size() && names.get(climb).equals("..")) climb++;
    return names.lastIndexOf("..") < climb ? climb : -1;
  }

  private static CString withoutFirst(int count, CString target) {
    List<String> names = namesOf(target);
    return new CString("./" + String.join("/", names.subList(count, names.size())));
  }

  private static List<String> namesOf(CString target) {
    Deque<String> names = new ArrayDeque<>();
    PathNames.prepend(target.raw(), names);
    return names.stream().filter(name -> !name.equals(".")).toList();
  }
}
