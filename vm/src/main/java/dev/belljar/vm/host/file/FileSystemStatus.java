package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;

/** What {@code statfs} says of a file system. Its sizes are counts of blocks. */
public record FileSystemStatus(
    long type, long blockSize, long total, long free, long usable, long maxNameLength) {
  private static final long PROC = 0x9fa0;

  public static FileSystemStatus of(SystemDescriptor file) throws PosixException {
    long[] words = new long[15];
    Libc.FSTATFS.call(file.fd(), words);
    return new FileSystemStatus(words[0], words[9], words[2], words[3], words[4], words[8]);
  }

  boolean isProc() {
    return type == PROC;
  }
}
