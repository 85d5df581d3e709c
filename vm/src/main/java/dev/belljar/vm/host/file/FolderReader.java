package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the names in an open folder, less "." and "..". */
final class FolderReader {
  // Offsets into a dirent64.
  private static final int LENGTH = 16;
  private static final int NAME = 19;

  private final SystemDescriptor folder;
  private final ByteBuffer entries = Libc.struct(8 << 10).limit(0);

  FolderReader(SystemDescriptor folder) {
    this.folder = folder;
  }

  /** Null after the last. */
  synchronized @Nullable CString next() throws PosixException {
    while (entries.hasRemaining() || fill()) {
      int start = entries.position();
      int length = entries.getChar(start + LENGTH);
      entries.position(start + length);
      CString name = CString.of(entries.array(), start + NAME, length - NAME);
      if (!name.raw().equals(".") && !name.raw().equals("..")) return name;
    }
    return null;
  }

  List<CString> rest(BlockingCalls calls) throws PosixException {
    List<CString> names = new ArrayList<>();
    for (CString name = next(); name != null; name = next()) {
      calls.checkNotCancelled();
      names.add(name);
    }
    return names;
  }

  private boolean fill() throws PosixException {
    try {
      long count = Libc.GETDIRENTRIES64.call(folder.fd(), entries, entries.capacity(), new long[1]);
      return entries.clear().limit((int) count).hasRemaining();
    } catch (PosixException e) {
      // A folder that has been removed is empty.
      if (e.errno() == Errno.ENOENT) return false;
      throw e;
    }
  }
}
