package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.PosixException;
import org.jspecify.annotations.Nullable;

/**
 * A path that has passed the {@link PathGuard}, in the form that the system's {@code *at} calls
 * take. For a guest under grants that is one name in a folder which is held open, and a link there
 * is not followed. So no change to the tree can send the call elsewhere.
 *
 * @param folder null for the host's working directory
 * @param follows whether the system is to follow a link that the name ends in
 * @param real the absolute path, empty for the root. Only under grants is it free of links.
 */
record Place(@Nullable SystemDescriptor folder, CString name, boolean follows, String real)
    implements AutoCloseable {
  static final int AT_SYMLINK_NOFOLLOW = 0x100;

  int fd() {
    return folder == null ? GuestPath.WORKING_DIRECTORY : folder.fd();
  }

  /** The real path of the folder. */
  String realFolder() {
    return PathNames.parent(real);
  }

  /** The flag that keeps {@code open} from following a link, if it must not. */
  int openFlags() {
    return follows ? 0 : OpenFlags.NO_FOLLOW;
  }

  FileStatus status() throws PosixException {
    return FileStatus.of(fd(), name, follows ? 0 : AT_SYMLINK_NOFOLLOW);
  }

  boolean exists() {
    try {
      status();
      return true;
    } catch (PosixException e) {
      return false;
    }
  }

  @Override
  public void close() {
    if (folder != null) folder.closeQuietly();
  }
}
