package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The jars and folders that the boot loader searches after the image. The guest reads them, so its
 * grants apply.
 */
public final class BootClassPath {
  /** What {@code -Xbootclasspath/a} sets. */
  public static final String PROPERTY = "jdk.boot.class.path.append";

  private static final String SEARCH_PATH = "jdk/internal/loader/URLClassPath";

  private final Set<GuestThread> reading = ConcurrentHashMap.newKeySet();
  private final Map<String, String> locations = new ConcurrentHashMap<>();

  /** The guest's {@code URLClassPath}. */
  private volatile HostRoots.@Nullable Root searchPath;

  private BootClassPath() {}

  public static BootClassPath of(GuestThread thread) {
    return thread.isolate().attachment(BootClassPath.class, BootClassPath::new);
  }

  /** A {@code URLClassPath}, made as the JDK makes those of its own loaders. */
  public static Handle searchPathOf(
      GuestThread thread, String classPath, boolean skipsEmptyEntries) {
    return Calls.construct(
        thread, SEARCH_PATH, "(Ljava/lang/String;Z)V", classPath, skipsEmptyEntries);
  }

  /** The guest's {@code Resource} for a class's file on such a path, or null. */
  public static Handle findClass(Handle searchPath, String name) {
    return searchPath.callObject(
        "getResource", "(Ljava/lang/String;)Ljdk/internal/loader/Resource;", name + ".class");
  }

  /** Unlike what agents append, these entries give resources too. */
  public void start(GuestThread thread, String classPath) {
    for (String entry : classPath.split(java.io.File.pathSeparator, -1))
      if (!entry.isEmpty()) append(thread, entry);
    thread
        .handle(
            (int)
                Calls.jdkStatic(
                    thread,
                    "jdk/internal/loader/ClassLoaders",
                    "bootLoader",
                    "()Ljdk/internal/loader/BuiltinClassLoader;"))
        .put("ucp", searchPathOf(thread, classPath, true));
  }

  public void append(GuestThread thread, String path) {
    Handle empty = searchPathOf(thread, "", true);
    HostRoots.Root root;
    synchronized (this) {
      root = searchPath;
      if (root == null)
        searchPath = root = thread.isolate().registry().strongRoots().add(empty.ref());
    }
    thread.handle(root.get()).call("addFile", "(Ljava/lang/String;)V", path);
  }

  /** The entry that the first class of a package came from, if one did. */
  public @Nullable String locationOf(String packageName) {
    return locations.get(packageName);
  }

  @Nullable VmClass load(GuestThread thread, Loader boot, String name) {
    HostRoots.Root root = searchPath;
    // As in HotSpot, the packages of the boot loader's modules are closed.
    if (root == null
        || thread.isolate().modules().holding(boot, VmClass.packageOf(name)) != null
        || !reading.add(thread)) return null;
    Handle bytes;
    String location;
    try {
      Handle resource = findClass(thread.handle(root.get()), name);
      if (resource.isNull()) return null;
      bytes = resource.callObject("getBytes", "()[B");
      location =
          resource
              .callObject("getCodeSourceURL", "()Ljava/net/URL;")
              .callObject("getPath", "()Ljava/lang/String;")
              .string();
    } finally {
      reading.remove(thread);
    }
    thread.isolate().collector().metaspace().checkCopy(thread, bytes.length());
    try {
      VmClass type =
          ClassDefinition.define(
              thread, thread.handle(0), name, bytes.bytes(), thread.handle(0), location);
      locations.putIfAbsent(type.packageName(), location);
      return type;
    } catch (GuestException e) {
      VmClass winner = boot.recorded(name);
      if (winner == null) throw e;
      thread.takeException();
      return winner;
    }
  }
}
