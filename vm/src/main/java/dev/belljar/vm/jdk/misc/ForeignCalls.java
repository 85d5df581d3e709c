package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.GuestThread;

/**
 * Guests call no native code. The linker exists all the same, because libraries ask for it outside
 * the {@code try} that guards their native path. It finds no symbol and links nothing.
 */
@NativesOf({
  "jdk/internal/vm/ForeignLinkerSupport",
  "jdk/internal/foreign/abi/NativeEntryPoint",
  "jdk/internal/foreign/abi/UpcallLinker"
})
final class ForeignCalls {
  private ForeignCalls() {}

  @Native
  static boolean isSupported0() {
    return true;
  }

  @Native(name = {"makeDowncallStub", "makeUpcallStub"})
  static long refuseStub(GuestThread thread) {
    throw thread.raise(
        "java/lang/UnsupportedOperationException", "Belljar does not call native code");
  }
}
