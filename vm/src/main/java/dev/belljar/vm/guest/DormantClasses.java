package dev.belljar.vm.guest;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.util.List;
import java.util.Map;

/**
 * The JDK classes that read a property while the boot snapshot warms up, but that HotSpot
 * initialises only once a program uses them. So a program may set that property in {@code main}.
 *
 * <p>The snapshot keeps their statics, and counts them as not initialised. On its first use such a
 * class runs its initialiser again if one of its properties is set, and otherwise goes on as it
 * was.
 */
public final class DormantClasses {

  /** None of these properties is set in the snapshot. */
  private static final Map<String, List<String>> PROPERTIES =
      Map.of(
          "java/lang/ThreadLocal", List.of("jdk.traceVirtualThreadLocals"),
          "java/nio/file/FileSystems$DefaultFileSystemHolder",
              List.of("java.nio.file.spi.DefaultFileSystemProvider"),
          "java/util/Arrays$LegacyMergeSort", List.of("java.util.Arrays.useLegacyMergeSort"),
          "java/util/ResourceBundle", List.of("resource.bundle.debug"),
          "java/util/jar/JarFile",
              List.of("jdk.util.jar.version", "jdk.util.jar.enableMultiRelease"),
          "java/util/zip/ZipFile", List.of("jdk.util.zip.disableZip64ExtraFieldValidation"),
          "sun/security/util/Debug", List.of("java.security.debug", "java.security.auth.debug"),
          "sun/security/util/SignatureFileVerifier",
              List.of(
                  "jdk.jar.maxSignatureFileSize",
                  "java.security.debug",
                  "java.security.auth.debug"),
          "sun/util/locale/provider/LocaleProviderAdapter", List.of("java.locale.providers"),
          "sun/util/locale/provider/LocaleResources", List.of("locale.resources.debug"));

  private DormantClasses() {}

  /** The last step of a warm-up. */
  public static void putToSleep(GuestThread thread) {
    for (String name : PROPERTIES.keySet()) Initialization.ensure(thread, thread.jdkClass(name));
    for (String name : PROPERTIES.keySet()) JdkStatics.uninitialize(thread, name);
    // With these caches, a program could use the locale providers without waking their class.
    JdkStatics.clear(thread, "java/util/Formatter", "DFS");
    Handle pools =
        JdkStatics.object(
            thread, "sun/util/locale/provider/LocaleServiceProviderPool", "poolOfPools");
    if (!pools.isNull()) pools.call("clear", "()V");
  }

  /** Whether the snapshot's reading of this property binds none of its descendants. */
  public static boolean readAgain(String property) {
    for (List<String> each : PROPERTIES.values()) if (each.contains(property)) return true;
    return false;
  }

  /** Whether the class is dormant, and its initialiser would only do again what it did. */
  public static boolean isStillValid(GuestThread thread, VmClass type) {
    List<String> properties = type.isOfImage() ? PROPERTIES.get(type.name()) : null;
    if (properties == null) return false;
    for (String name : properties) {
      if ((int)
              Calls.jdkStatic(
                  thread,
                  "java/lang/System",
                  "getProperty",
                  "(Ljava/lang/String;)Ljava/lang/String;",
                  name)
          != 0) return false;
    }
    return true;
  }
}
