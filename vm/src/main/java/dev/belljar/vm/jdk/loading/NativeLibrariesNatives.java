package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Guests load no native code. The JDK's libraries whose natives Belljar implements count as built
 * in.
 */
@NativesOf({
  "jdk/internal/loader/NativeLibraries",
  "jdk/internal/loader/RawNativeLibraries",
  "jdk/internal/loader/NativeLibrary"
})
final class NativeLibrariesNatives {
  private static final Set<String> BUILT_IN =
      Set.of(
          "java",
          "net",
          "nio",
          "zip",
          "jimage",
          "instrument",
          "attach",
          "extnet",
          "management",
          "management_ext",
          "prefs",
          "rmi",
          "jaas",
          "awt",
          "mlib_image",
          "syslookup");
  private static final String PREFIX = "lib";
  private static final String SUFFIX = ".so";

  private NativeLibrariesNatives() {}

  @Native
  static @Nullable String findBuiltinLib(String fileName) {
    if (!fileName.startsWith(PREFIX) || !fileName.endsWith(SUFFIX)) return null;
    String name = fileName.substring(PREFIX.length(), fileName.length() - SUFFIX.length());
    return BUILT_IN.contains(name) ? name : null;
  }

  @Native
  static boolean load(
      GuestThread thread, Handle library, String name, boolean builtIn, boolean throwOnFailure) {
    // A guest's library may share its name with one of the JDK's.
    if (builtIn && Mirrors.classOf(thread, library.getObject("fromClass").nonNull()).isOfImage())
      return true;
    if (throwOnFailure && !builtIn)
      throw thread.raise(
          "java/lang/UnsatisfiedLinkError", name + ": Belljar does not load native code");
    return false;
  }

  @Native
  static boolean load0() {
    return false;
  }

  /** Nothing was ever mapped, so there is nothing to release. */
  @Native(name = {"unload", "unload0"})
  static void unload() {}

  /** The built-in libraries export no symbols. */
  @Native
  static long findEntry0() {
    return 0;
  }
}
