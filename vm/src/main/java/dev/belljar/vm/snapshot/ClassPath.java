package dev.belljar.vm.snapshot;

import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.io.File;

/** The class path of the application class loader. */
final class ClassPath {
  static final String PROPERTY = "java.class.path";
  private static final String LOADERS = "jdk/internal/loader/ClassLoaders";

  private ClassPath() {}

  static Handle applicationLoader(GuestThread thread) {
    return JdkStatics.object(thread, LOADERS, "APP_LOADER");
  }

  /** A {@code URLClassPath} that has opened nothing yet. */
  static Handle create(GuestThread thread, String path) {
    return Calls.construct(
        thread, "jdk/internal/loader/URLClassPath", "(Ljava/lang/String;Z)V", path, false);
  }

  /** Whether the path means the same in every working directory. */
  static boolean isAbsolute(String path) {
    for (String entry : path.split(File.pathSeparator, -1))
      if (!entry.startsWith(File.separator)) return false;
    return true;
  }

  static void install(GuestThread thread, String path) {
    Handle fresh = create(thread, path);
    applicationLoader(thread).put("ucp", fresh);
  }

  /** Closes the jars that a loader has opened. It cannot load from its class path any more. */
  static void close(Handle loader) {
    loader.getObject("ucp").call("closeLoaders", "()Ljava/util/List;");
  }

  /** Closes the jars that {@code jar:} URLs keep open for the next reader. */
  static void closeCachedJars(GuestThread thread) {
    Handle cache =
        JdkStatics.object(thread, "sun/net/www/protocol/jar/JarFileFactory", "fileCache");
    if (cache.isNull()) return;
    Handle jars =
        cache
            .callObject("values", "()Ljava/util/Collection;")
            .callObject("toArray", "()[Ljava/lang/Object;");
    for (int i = 0; i < jars.length(); i++) jars.objectElement(i).call("close", "()V");
  }
}
