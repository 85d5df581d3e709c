package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An isolate's modules, their packages, and who reads and exports what (JVMS 5.3.6).
 *
 * <p>A key stands for a module or for a group of them. That of a named module is its positive id,
 * and that of an unnamed one is the complement of its loader's id.
 */
public final class Modules {
  public static final String JAVA_BASE = "java.base";
  public static final int EVERYONE = 0;
  public static final int ALL_UNNAMED = Integer.MIN_VALUE;

  private final Loaders loaders;
  private final Map<Integer, NamedModule> byId = new ConcurrentHashMap<>();

  /** The modules of the image that this isolate has defined. */
  private final Map<String, NamedModule> ofImage = new ConcurrentHashMap<>();

  private int lastId;
  private @Ref int bootUnnamed;

  Modules(Loaders loaders) {
    this.loaders = loaders;
  }

  /** Null for a class in an unnamed module, and for any until {@code java.base} is defined. */
  public @Nullable NamedModule of(VmClass type) {
    String imageModule = type.origin().imageModule();
    return imageModule != null
        ? ofImage.get(imageModule)
        : holding(loaders.get(type.loaderId()), type.packageName());
  }

  /** The named module in which a loader has this package. */
  public @Nullable NamedModule holding(Loader loader, String packageName) {
    ModulePackage found = loader.packages.get(packageName);
    return found == null ? null : byId.get(found.moduleId());
  }

  /** The record of a guest's {@code Module}; null for an unnamed one. */
  public @Nullable NamedModule of(Handle module) {
    NamedModule found = byId.get(module.getInt("moduleId"));
    return found != null && found.object == module.ref() ? found : null;
  }

  /**
   * The guest's {@code Module} for a class; null until {@code java.base} is defined. It does not
   * allocate.
   */
  public @Ref int objectOf(GuestThread thread, VmClass type) {
    NamedModule module = of(type);
    if (module != null) return module.object;
    int loader = loaders.objectOf(type.loaderId());
    if (loader == 0) return ofImage.isEmpty() ? 0 : bootUnnamed;
    return thread.memory.getInt(
        Layout.address(loader) + thread.classOf(loader).field("unnamedModule").offset());
  }

  /** Null for an unnamed module. */
  public @Nullable String nameOf(VmClass type) {
    NamedModule module = of(type);
    return module != null ? module.name() : type.origin().imageModule();
  }

  public @Nullable String versionOf(VmClass type) {
    NamedModule module = of(type);
    return module == null ? null : module.version();
  }

  /** Whether the guest may find the classes of this module of the image by name. */
  public boolean isAvailable(String imageModule) {
    return imageModule.equals(JAVA_BASE) || ofImage.containsKey(imageModule);
  }

  public boolean isDefined(Loader loader, String name) {
    return loader.moduleNames.contains(name);
  }

  public int keyOf(VmClass type) {
    NamedModule module = of(type);
    return module != null ? module.id : ~type.loaderId();
  }

  public int keyOf(Handle module) {
    NamedModule named = of(module);
    return named != null ? named.id : ~loaders.of(module.getObject("loader")).id;
  }

  public void setBootUnnamed(@Ref int module) {
    bootUnnamed = module;
  }

  /**
   * Defines a guest's {@code Module}. The caller has checked that the loader has none of its
   * packages.
   */
  public synchronized void define(
      Handle object,
      String name,
      @Nullable String version,
      @Nullable String location,
      boolean open,
      List<String> packages) {
    Handle loaderObject = object.getObject("loader");
    Loader loader = loaders.of(loaderObject);
    NamedModule module = new NamedModule(++lastId, name, version, location, loader.id, open);
    module.object = object.ref();
    object.put("moduleId", module.id);
    if (!loader.isBuiltIn()) {
      // The chain keeps the module alive for as long as its loader is.
      object.put("nextOfLoader", loaderObject.getObject("firstModule"));
      loaderObject.put("firstModule", object);
    }
    byId.put(module.id, module);
    loader.moduleNames.add(name);
    ModulePackage concealed = new ModulePackage(module.id, Set.of());
    for (String each : packages) loader.packages.put(each, concealed);
    if (loader.id == ImageClasses.loaderOf(name) && location != null && location.startsWith("jrt:"))
      ofImage.putIfAbsent(name, module);
  }

  public void addReads(NamedModule from, int key) {
    from.reads.add(key);
  }

  /** The package must be one of the module's. */
  public synchronized void addExports(NamedModule from, String packageName, int key) {
    Map<String, ModulePackage> packages = loaders.get(from.loaderId()).packages;
    Set<Integer> targets =
        new HashSet<>(Objects.requireNonNull(packages.get(packageName)).exportedTo());
    if (targets.add(key))
      packages.put(packageName, new ModulePackage(from.id, Set.copyOf(targets)));
  }

  /** Whether the first class's module reads the second's. */
  public boolean reads(VmClass from, VmClass target) {
    NamedModule reader = of(from);
    if (reader == null || JAVA_BASE.equals(nameOf(target))) return true;
    int key = keyOf(target);
    return key == reader.id || includes(reader.reads, key);
  }

  /** Whether the first class's package is exported to the module of the second. */
  public boolean isExported(VmClass target, VmClass to) {
    NamedModule owner = of(target);
    int key = keyOf(to);
    if (owner == null || owner.open || owner.id == key) return true;
    ModulePackage found = loaders.get(owner.loaderId()).packages.get(target.packageName());
    return found != null && includes(found.exportedTo(), key);
  }

  private static boolean includes(Set<Integer> keys, int key) {
    return keys.contains(EVERYONE) || keys.contains(key) || (key < 0 && keys.contains(ALL_UNNAMED));
  }

  /** Visits the modules that never die. */
  void updateBuiltIn(IntUnaryOperator update) {
    bootUnnamed = update.applyAsInt(bootUnnamed);
    for (NamedModule module : byId.values())
      if (module.loaderId() <= Origin.APP_LOADER) module.object = update.applyAsInt(module.object);
  }

  /** Visits the other modules, which their loaders keep alive. */
  void updateOthers(IntUnaryOperator update) {
    for (NamedModule module : byId.values())
      if (module.loaderId() > Origin.APP_LOADER) module.object = update.applyAsInt(module.object);
  }

  void updateReferences(IntUnaryOperator update) {
    updateBuiltIn(update);
    updateOthers(update);
  }

  /**
   * Drops the modules of dead loaders and every mention of them, since the loaders' ids will be
   * used again.
   */
  synchronized void forget(BitSet deadLoaders) {
    if (deadLoaders.isEmpty()) return;
    byId.values().removeIf(module -> deadLoaders.get(module.loaderId()));
    Predicate<Integer> gone =
        key ->
            key > 0
                ? !byId.containsKey(key)
                : key != EVERYONE && key != ALL_UNNAMED && deadLoaders.get(~key);
    Set<Integer> owners = new HashSet<>();
    for (NamedModule module : byId.values()) {
      module.reads.removeIf(gone);
      if (!owners.add(module.loaderId())) continue;
      loaders
          .get(module.loaderId())
          .packages
          .replaceAll(
              (_, entry) -> {
                Set<Integer> targets = new HashSet<>(entry.exportedTo());
                return targets.removeIf(gone)
                    ? new ModulePackage(entry.moduleId(), Set.copyOf(targets))
                    : entry;
              });
    }
  }
}
