package dev.belljar.vm.snapshot;

import dev.belljar.vm.bytecode.MethodBody;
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
import dev.belljar.vm.runtime.Mirrors;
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
import org.objectweb.asm.Opcodes;

/**
 * Preparations that load, verify and link application classes, but run none of their code.
 *
 * <p>A snapshot's class cannot remember a link to a class that only a descendant has, so each use
 * of such a link is slow. Hence these also make the array classes and the classes for lambdas,
 * concatenation and records. A class that cannot be loaded is left for the program to fail on.
 */
public final class Preloading {
  private static final String SUFFIX = ".class";

  private final GuestThread thread;
  private final Loader loader;
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> pending = new ArrayDeque<>();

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
    for (int taken = 0; taken < limit && !preloading.pending.isEmpty(); ) {
      if (preloading.loadAndLink(preloading.pending.remove())) taken++;
    }
    // The classes that this spins have call sites of their own.
    Set<VmClass> done = new HashSet<>();
    for (boolean grew = true; grew; ) {
      grew = false;
      for (VmClass type : thread.isolate().loaders().definedClasses()) {
        if (!type.isVerified() || type.isWeak() || !done.add(type)) continue;
        grew = true;
        for (VmMethod method : type.methods()) preloading.linkAhead(method);
      }
    }
  }

  /**
   * Asks the program's own loaders for the classes under "java/" that their classes name. An answer
   * that comes after the freeze holds for one isolate only, and code that needs it stays slow.
   */
  static void jdkClassesOfOwnLoaders(GuestThread thread) {
    for (VmClass type : thread.isolate().loaders().definedClasses()) {
      if (type.loaderId() <= Origin.APP_LOADER || !type.hasFile()) continue;
      try (var _ = thread.scope()) {
        // Asking runs guest code, in which a collection may unload what nothing else holds.
        if (thread.handle(Mirrors.existing(thread, type)).isNull()) continue;
        ConstantPool pool = type.pool();
        for (int i = 1; i < pool.size(); i++)
          if (pool.tag(i) == ConstantPool.CLASS && pool.className(i).startsWith("java/"))
            askQuietly(thread, type, pool.className(i));
      }
    }
  }

  private static void askQuietly(GuestThread thread, VmClass from, String name) {
    try {
      ClassLoading.resolve(thread, from, name);
    } catch (GuestException failsAgainWhenItIsNeeded) {
      thread.takeException();
    }
  }

  private void add(String name) {
    if (seen.add(name)) pending.add(name);
  }

  /** Returns whether the name turned out to be that of a sound application class. */
  private boolean loadAndLink(String name) {
    thread.poll();
    try (var _ = thread.scope()) {
      VmClass type = ClassLoading.load(thread, loader, name);
      if (type == null || type.realm().isEngineWide()) return false;
      if (type.isArray()) {
        add(type.elementType().name());
        return false;
      }
      ConstantPool pool = type.pool();
      for (int i = 1; i < pool.size(); i++)
        if (pool.tag(i) == ConstantPool.CLASS) add(pool.className(i));
      thread.classes.arrayOf(type); // For those that the JDK makes by reflection.
      thread.engine().linker().link(thread, type);
      return true;
    } catch (GuestException failsAgainWhenItIsNeeded) {
      thread.takeException();
      return false;
    }
  }

  private void linkAhead(VmMethod method) {
    if (method.info().code() == null) return;
    thread.poll();
    try (var _ = thread.scope()) {
      MethodBody body = method.body();
      for (int pc = 0; pc < body.length(); pc++) {
        if (body.opcode(pc) == Opcodes.INVOKEDYNAMIC) Resolver.linkEarly(thread, method, pc);
        if (body.opcode(pc) != Opcodes.ANEWARRAY) continue;
        VmClass component =
            ClassLoading.findLoaded(
                thread, method.holder(), body.pool().className(body.poolIndex(pc)));
        if (component != null) thread.classes.arrayOf(component);
      }
    } catch (GuestException failsAgainWhenItRuns) {
      thread.takeException();
    } catch (LinkageFailure failsAgainWhenItRuns) {
      // The method is too complex to decode.
    }
  }
}
