package dev.belljar.vm.host.file;

import dev.belljar.vm.posix.CString;

/**
 * A path as a guest gives it to a system call.
 *
 * @param folder the guest's number for the open folder at which a relative path starts, or {@link
 *     #WORKING_DIRECTORY}
 */
public record GuestPath(int folder, CString path) {
  /** {@code AT_FDCWD} */
  public static final int WORKING_DIRECTORY = -100;

  public static GuestPath of(CString path) {
    return new GuestPath(WORKING_DIRECTORY, path);
  }

  public static GuestPath of(String path) {
    return of(CString.of(path));
  }
}
