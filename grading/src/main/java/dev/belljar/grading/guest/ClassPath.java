package dev.belljar.grading.guest;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.zip.Inflater;

/**
 * The application loader's search path, with its jars' indexes kept through a snapshot. A freeze
 * closes the jars, and reading their indexes again would take longer than most tests do.
 */
final class ClassPath {
  private final ClassLoader loader = ClassLoader.getSystemClassLoader();
  private final Field pathOfLoader = field(loader.getClass(), "ucp");
  private final Object path = pathOfLoader.get(loader);
  private final Method add = path.getClass().getMethod("addURL", URL.class);
  private final Class<?> zip = Class.forName("java.util.zip.ZipFile$Source");
  private final Map<?, ?> openZips = (Map<?, ?>) field(zip, "files").get(null);
  private final Field fileOfZip = field(zip, "zfile");
  private final Field pathOfKey = field(field(zip, "key").getType(), "file");

  ClassPath() throws ReflectiveOperationException {}

  /** Takes the path from the loader, and closes its descriptors. No class can be loaded after. */
  void putAside() throws IOException, ReflectiveOperationException {
    // A search that fails opens every jar.
    var _ = loader.getResource("no such resource");
    for (Object entry : (List<?>) get(path, "loaders")) {
      if (!entry.getClass().getSimpleName().equals("JarLoader")) continue;
      var inflaters = (Deque<?>) get(get(get(entry, "jar"), "res"), "inflaterCache");
      while (!inflaters.isEmpty()) ((Inflater) inflaters.pop()).end();
    }
    // Restoring once leaves its reflection linked for every copy.
    closeZips();
    restore(new URL[] {null});
    closeZips();
    pathOfLoader.set(
        loader, path.getClass().getConstructor(URL[].class).newInstance((Object) new URL[0]));
  }

  private void closeZips() throws IOException, IllegalAccessException {
    for (Object each : openZips.values()) ((RandomAccessFile) fileOfZip.get(each)).close();
  }

  /** Gives the loader its path back, with more behind it. */
  void restore(URL... more) throws IOException, ReflectiveOperationException {
    for (var each : openZips.entrySet())
      fileOfZip.set(
          each.getValue(), new RandomAccessFile((File) pathOfKey.get(each.getKey()), "r"));
    pathOfLoader.set(loader, path);
    for (URL url : more) add.invoke(path, url);
  }

  private static Object get(Object owner, String name) throws ReflectiveOperationException {
    return field(owner.getClass(), name).get(owner);
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      for (Field field : each.getDeclaredFields()) {
        if (!field.getName().equals(name)) continue;
        field.setAccessible(true);
        return field;
      }
    }
    throw new NoSuchFieldException(name);
  }
}
