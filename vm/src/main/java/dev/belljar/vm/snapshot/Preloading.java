package dev.belljar.vm.snapshot;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Preparations that load, verify and link application classes, but run none of their code.
 *
 * <p>A class that cannot be loaded is left for the program to fail on.
 */
public final class Preloading {
  private static final String SUFFIX = ".class";

  private final GuestThread thread;
  private final Loader loader;
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> pending = new ArrayDeque<>();

  private final List<VmClass> taken = new ArrayList<>();
  private boolean hasMissedClass;

  private Preloading(GuestThread thread) {
    this.thread = thread;
    this.loader = thread.isolate().loaders().get(Origin.APP_LOADER);
  }

  /** Takes every class in the folders and jars of the class path. */
  public static void classPath(GuestThread thread) {
    List<String> names = new ArrayList<>();
    String path = thread.isolate().options().properties().getOrDefault(ClassPath.PROPERTY, "");
    try (var _ = thread.blocking()) {
      for (String entry : path.isEmpty() ? new String[0] : path.split(File.pathSeparator, -1)) {
        try {
          for (String file :
              filesIn(thread.isolate().host().workingDirectory().resolve(entry).toRealPath()))
            if (file.endsWith(SUFFIX) && !file.contains("-"))
              names.add(file.substring(0, file.length() - SUFFIX.length()));
        } catch (IOException | UncheckedIOException | InvalidPathException unreadable) {
          // The JDK skips such an entry too.
        }
      }
    }
    reachableFrom(thread, names, Integer.MAX_VALUE);
  }

  private static List<String> filesIn(Path entry) throws IOException {
    if (Files.isRegularFile(entry)) {
      try (ZipFile jar = new ZipFile(entry.toFile())) {
        return jar.stream().map(ZipEntry::getName).toList();
      }
    }
    try (var files = Files.walk(entry)) {
      return files
          .map(file -> entry.relativize(file).toString().replace(File.separatorChar, '/'))
          .sorted()
          .toList();
    }
  }

  /**
   * Takes the classes with these binary names and, nearest first, those that they refer to.
   *
   * @param limit the most classes to take
   */
  public static void reachableFrom(GuestThread thread, List<String> classNames, int limit) {
    Preloading preloading = new Preloading(thread);
    for (String name : classNames) preloading.add(name.replace('.', '/'));
    while (preloading.taken.size() < limit && !preloading.pending.isEmpty())
      preloading.loadAndLink(preloading.pending.remove());
    // A failure to link is final, but a copy may bring the missing class on its own class path.
    if (preloading.pending.isEmpty() && !preloading.hasMissedClass)
      for (VmClass type : preloading.taken)
        for (VmMethod method : type.methods()) preloading.linkCallSites(method);
  }

  private void add(String name) {
    if (seen.add(name)) pending.add(name);
  }

  private void linkCallSites(VmMethod method) {
    thread.poll();
    try {
      Resolver.linkEarly(thread, method);
    } catch (GuestException failsAgainWhenItRuns) {
      thread.takeException();
    } catch (LinkageFailure failsAgainWhenItRuns) {
      // The method is too complex to decode.
    }
  }

  private void loadAndLink(String name) {
    thread.poll();
    try (var _ = thread.scope()) {
      VmClass type = ClassLoading.load(thread, loader, name);
      hasMissedClass |= type == null;
      if (type == null || type.isOfImage()) return;
      if (type.isArray()) {
        add(type.elementType().name());
        return;
      }
      ConstantPool pool = type.pool();
      for (int i = 1; i < pool.size(); i++)
        if (pool.tag(i) == ConstantPool.CLASS) add(pool.className(i));
      thread.engine().linker().link(thread, type);
      taken.add(type);
    } catch (GuestException failsAgainWhenItIsNeeded) {
      thread.takeException();
      hasMissedClass = true;
    }
  }
}
