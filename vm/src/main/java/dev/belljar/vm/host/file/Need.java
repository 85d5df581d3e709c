package dev.belljar.vm.host.file;

import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.PosixException;

/** What a call does to a file. */
enum Need {
  /** Reads attributes only, which the folders above a grant allow too. */
  LOOK,
  READ,
  WRITE;

  PosixException denial(CString path) {
    return PosixException.denied((this == WRITE ? "--allow-write=" : "--allow-read=") + path);
  }
}
