package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** The key under which the JDK keeps an open zip file. */
@NativesOf("java/util/zip/ZipFile$Source$Key")
final class ZipKeyNatives {
  private ZipKeyNatives() {}

  /**
   * This replaces bytecode that hashes the file's inode and date. With those, the fuel for opening
   * a jar would depend on which copy of it a guest has.
   */
  @Native
  static int hashCode(GuestThread thread, Handle key) {
    return Long.hashCode(key.getObject("attrs").call("size", "()J"));
  }
}
