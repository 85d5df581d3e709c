package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Ref;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the VM records about one class loader of an isolate. */
public final class Loader {
  final int id;

  /** The guest's {@code ClassLoader}. */
  @Ref int object;

  /** Those that it defined and those that it initiated, but not the image's own. */
  final Map<String, VmClass> classes = new ConcurrentHashMap<>();

  /** The packages of its named modules. */
  final Map<String, ModulePackage> packages = new ConcurrentHashMap<>();

  final Set<String> moduleNames = ConcurrentHashMap.newKeySet();

  Loader(int id) {
    this.id = id;
  }

  public int id() {
    return id;
  }

  /** Whether it is one of the JDK's three, which never die. */
  public boolean isBuiltIn() {
    return id <= Origin.APP_LOADER;
  }

  /** The class of this name for which it has been recorded as an initiating loader (JVMS 5.3). */
  public @Nullable VmClass recorded(String name) {
    return classes.get(name);
  }

  public Collection<VmClass> recordedClasses() {
    return Collections.unmodifiableCollection(classes.values());
  }
}
